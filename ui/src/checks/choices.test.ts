import { expect, test } from 'vitest';
import { changesOf } from './choices';

test('only what was changed is saved', () => {
  const kept = { glob: '*.md', command: '' };
  const before = { command: '', timeout: 30, reminders: '', globs: [kept, { glob: '*.sql', command: 'sqlfmt' }] };
  expect(changesOf(before, structuredClone(before))).toEqual({});
  const globs = [kept, { glob: ' *.sh ', command: 'shfmt' }, { glob: '', command: '' }];
  expect(changesOf(before, { ...before, timeout: 5, reminders: ' One \n\nTwo', globs })).toEqual({
    timeout: 5,
    reminders: ['One', 'Two'],
    by_glob: { '*.sql': null, '*.sh': 'shfmt' },
  });
});
