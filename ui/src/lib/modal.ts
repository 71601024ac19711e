/** Shows a dialog while it is rendered, and afterwards gives the focus back to where it was. */
export function modal(dialog: HTMLDialogElement): () => void {
  const opener = document.activeElement;
  dialog.showModal();
  return () => {
    if (opener instanceof HTMLElement) queueMicrotask(() => opener.focus());
  };
}
