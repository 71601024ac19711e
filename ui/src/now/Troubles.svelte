<!-- Everything that is wrong right now, each with its next step. -->
<script lang="ts">
  import type { Status } from '../bindings';
  import { call } from '../lib/backend';
  import { attempt, go } from '../lib/shell.svelte';
  import { sentence, visible } from '../lib/words';
  import { connectionFix } from '../settings/connection';

  const { status }: { status: Status } = $props();

  const fix = $derived(connectionFix(status));
</script>

<div class="stack">
  {#if fix}
    <div class={['callout row', { bad: status.is_repairable || status.connection.state === 'settings_broken' }]}>
      <span class="grow">{status.connection.summary}</span>
      <button class="link" onclick={fix.run}>{fix.name}</button>
    </div>
  {/if}
  {#each status.troubles as trouble (trouble)}
    <p class="callout bad prose">{sentence(visible(trouble))}</p>
  {/each}
  {#each status.faults as { event, title, message } (event)}
    <div class="callout bad row">
      <span class="grow"><strong>{title}.</strong> {visible(message)}</span>
      <button class="link" aria-label="Details: {title}" onclick={() => go({ view: 'activity', event })}>
        Details
      </button>
      <button class="link" aria-label="Dismiss: {title}" onclick={() => attempt(call('dismiss_fault', { event }))}>
        Dismiss
      </button>
    </div>
  {/each}
</div>

<style>
  .stack:has(*) {
    gap: 6px;
    margin-top: 12px;
  }
  .row {
    gap: 14px;
  }
</style>
