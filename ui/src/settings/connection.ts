import type { Status } from '../bindings';
import { openFile, reviewEdit } from '../lib/shell.svelte';

/** The one next step for a connection that is not working. */
export function connectionFix({ connection, is_repairable }: Status): { name: string; run: () => unknown } | undefined {
  const done = 'Claude Code is connected.';
  if (connection.state === 'connected') return undefined;
  if (connection.state === 'settings_broken') {
    return {
      name: 'Open the file',
      run: () => openFile({ file: connection.file, line: connection.line }),
    };
  }
  if (is_repairable) {
    return {
      name: 'Repair…',
      run: () => reviewEdit({ edit: 'repair' }, { title: 'Repair the connection', confirm: 'Repair', done }),
    };
  }
  const wording = { title: 'Connect Claude Code', confirm: 'Connect', done };
  return { name: 'Connect…', run: () => reviewEdit({ edit: 'install', portable: false }, wording) };
}
