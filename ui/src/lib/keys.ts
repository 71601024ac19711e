export const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl';

/** Whether a plain key press is meant for a field or a dialog, and so is no shortcut. */
export function isSpokenFor(event: KeyboardEvent): boolean {
  const inField = event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
  return Boolean(inField) || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented;
}

/** How far a key moves the selection in a list. */
export function stepOf(event: KeyboardEvent): number | undefined {
  const steps: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };
  return steps[event.key];
}
