import { expect, test } from 'vitest';
import { linesOf } from './diff';

test('lines are numbered on both sides, and changed words are marked', () => {
  const lines = linesOf({
    old_start: 11,
    new_start: 12,
    lines: [' id\r\n', '-total int,\n', '+total bigint,\n', '+more'],
  });
  expect(lines.map((line) => [line.oldNumber, line.newNumber])).toEqual([
    [11, 12],
    [12, undefined],
    [undefined, 13],
    [undefined, 14],
  ]);
  expect(lines.map((line) => line.parts.join('|'))).toEqual(['id||', 'total |int|,', 'total |bigint|,', 'more||']);
});
