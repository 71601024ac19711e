import type { CheckChoices, CheckName, ChecksView, TestsWhen } from '../bindings';

/** One check's options, as its form holds them. Those that the check lacks are absent. */
export interface Form {
  command?: string;
  when?: TestsWhen;
  rounds?: number;
  junit?: string;
  prompt?: string;
  timeout?: number;
  /** One a line. */
  reminders?: string;
  globs?: { glob: string; command: string }[];
}

const PLAIN_OPTIONS = ['command', 'when', 'rounds', 'junit', 'prompt', 'timeout'] as const;

export function formOf(check: CheckName, { settings, own_reminders }: ChecksView): Form {
  const table = settings[check];
  const form: Form = Object.fromEntries(
    Object.entries(table).filter(([key]) => PLAIN_OPTIONS.some((it) => it === key)),
  );
  if ('reminders' in table) form.reminders = own_reminders.join('\n');
  if ('by_glob' in table) form.globs = Object.entries(table.by_glob).map(([glob, command]) => ({ glob, command }));
  return form;
}

/** Only what differs, so that the other options go on following the defaults and the team's file. */
export function changesOf(before: Form, after: Form): CheckChoices {
  const changed = PLAIN_OPTIONS.filter((key) => after[key] !== before[key]);
  const choices: CheckChoices = Object.fromEntries(changed.map((key) => [key, after[key]]));
  if (after.reminders !== before.reminders) {
    choices.reminders = after.reminders?.split('\n').flatMap((line) => line.trim() || []);
  }
  const byGlob = ({ globs = [] }: Form) => new Map(globs.map(({ glob, command }) => [glob.trim(), command]));
  const [old, now] = [byGlob(before), byGlob(after)];
  const globs = [...old.keys(), ...now.keys()].filter((glob) => glob && old.get(glob) !== now.get(glob));
  if (globs.length > 0) choices.by_glob = Object.fromEntries(globs.map((glob) => [glob, now.get(glob) ?? null]));
  return choices;
}
