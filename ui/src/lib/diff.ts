import type { Hunk } from '../bindings';
import { visible } from './words';

export interface Line {
  sign: string;
  oldNumber?: number;
  newNumber?: number;
  /** The line in three parts, of which the middle one is what changed. */
  parts: [string, string, string];
}

export function linesOf(hunk: Hunk): Line[] {
  let [oldNumber, newNumber] = [hunk.old_start, hunk.new_start];
  const lines = hunk.lines.map((raw): Line => {
    const sign = raw.charAt(0);
    return {
      sign,
      oldNumber: sign === '+' ? undefined : oldNumber++,
      newNumber: sign === '-' ? undefined : newNumber++,
      parts: [visible(raw.slice(1).replace(/\r?\n$/, '')), '', ''],
    };
  });
  // Lines that replace others one for one show the words that differ.
  const signs = lines.map((line) => line.sign).join('');
  for (const { index, 1: removed = '', 2: added = '' } of signs.matchAll(/(-+)(\+*)/g)) {
    for (let pair = 0; pair < Math.min(removed.length, added.length); pair++) {
      const [before, after] = [lines[index + pair], lines[index + removed.length + pair]];
      if (before && after) [before.parts, after.parts] = changedWords(before.parts[0], after.parts[0]);
    }
  }
  return lines;
}

function changedWords(before: string, after: string): [Line['parts'], Line['parts']] {
  const words = (text: string): string[] => text.match(/[\p{L}\p{N}_]+|./gsu) ?? [];
  const [old, now] = [words(before), words(after)];
  const shorter = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === now[start]) start++;
  while (end < shorter - start && old.at(-1 - end) === now.at(-1 - end)) end++;
  const split = (all: string[]): Line['parts'] => [
    all.slice(0, start).join(''),
    all.slice(start, all.length - end).join(''),
    all.slice(all.length - end).join(''),
  ];
  return [split(old), split(now)];
}
