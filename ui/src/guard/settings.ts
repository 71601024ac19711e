import type { ConfigScope, ConfigSource, GuardEdit, GuardMode } from '../bindings';
import { change } from '../lib/backend';
import { attempt } from '../lib/shell.svelte';

export const MODES: [GuardMode, string][] = [
  ['deny', 'Deny'],
  ['ask', 'Ask'],
  ['watch', 'Watch only'],
  ['off', 'Off'],
];

export const SCOPES: Record<ConfigScope, string> = {
  project: 'For me, in this project',
  user: 'For me, in every project',
  team: 'For everyone in this repository',
};

export function scopeOf(source: ConfigSource): ConfigScope {
  return source === 'untrusted_team' ? 'team' : source;
}

/** The scope that a page edits: one project's choices, or the defaults. */
export function scopeAt(project: string | null): ConfigScope {
  return project === null ? 'user' : 'project';
}

export function editGuard(
  project: string | null,
  scope: ConfigScope,
  edit: GuardEdit,
  done?: string,
): Promise<boolean> {
  return attempt(change('edit_guard', { project, scope, edit, dry_run: false }), done);
}
