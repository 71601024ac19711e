import type { JsonValue } from '../bindings';
import { change } from '../lib/backend';
import { attempt } from '../lib/shell.svelte';

/** Saves one choice, for a project or as the default. An empty text takes the choice back. */
export function store(project: string | null, path: string[], value: JsonValue): Promise<boolean> {
  return attempt(change('set_setting', { project, path, value: value === '' ? null : value }));
}
