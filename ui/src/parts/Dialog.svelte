<!-- Modal for as long as it is rendered. Enter submits, Escape closes. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { modal } from '../lib/modal';

  interface Props {
    title: string;
    /** The label of the main button. Without one there is only "Close". */
    confirm?: string;
    disabled?: boolean;
    onconfirm?: () => unknown;
    onclose: () => void;
    children: Snippet;
    /** More buttons, on the left. */
    extra?: Snippet;
  }
  const { title, confirm, disabled = false, onconfirm, onclose, children, extra }: Props = $props();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    onconfirm?.();
  }
</script>

<dialog aria-label={title} {onclose} {@attach modal}>
  <form onsubmit={submit}>
    <h1>{title}</h1>
    <div class="stack body">{@render children()}</div>
    <div class="actions">
      {@render extra?.()}
      <span class="grow"></span>
      <button type="button" onclick={onclose}>{confirm ? 'Cancel' : 'Close'}</button>
      {#if confirm}<button class="primary" {disabled}>{confirm}</button>{/if}
    </div>
  </form>
</dialog>

<style>
  dialog {
    width: min(620px, 92vw);
  }
  form {
    display: flex;
    flex-direction: column;
    gap: 12px;
    max-height: 86vh;
    padding: 18px 20px;
  }
  .body {
    margin: -3px;
    padding: 3px;
    overflow-y: auto;
  }
  .body > :global(*) {
    flex: none;
  }
</style>
