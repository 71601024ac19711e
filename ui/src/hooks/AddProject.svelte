<script lang="ts">
  import { call } from '../lib/backend';
  import { sentence } from '../lib/words';
  import Dialog from '../parts/Dialog.svelte';

  const { onclose }: { onclose: (added?: string) => void } = $props();

  let folder = $state('');
  let error = $state<string>();

  function add(): void {
    call('add_project', { folder }).then(onclose, (failure: unknown) => (error = sentence(failure)));
  }
</script>

<Dialog title="Add a project" confirm="Add" disabled={!folder.trim()} onconfirm={add} onclose={() => onclose()}>
  <label class="field">
    Folder <input class="mono" placeholder="~/code/shop" spellcheck="false" bind:value={folder} />
  </label>
  {#if error}<p class="callout bad" role="alert">{error}</p>{/if}
</Dialog>
