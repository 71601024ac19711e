import { expect, test } from 'vitest';
import { linesOf } from './lines';

test('repeats share a line, but not across midnight', () => {
  const row = (title, day) => ({
    label: 'Read',
    title,
    project: 'shop',
    note: '',
    at: new Date(2027, 0, day, 12).getTime(),
  });
  const lines = linesOf([row('.env', 2), row('.env', 2), row('key.pem', 2), row('key.pem', 1)], true);
  expect(lines.map((line) => [line.rows.length, line.startsDay])).toEqual([
    [2, true],
    [1, false],
    [1, true],
  ]);
});
