<script lang="ts">
  import { call } from '../lib/backend';
  import { Live } from '../lib/live.svelte';
  import Badge from '../parts/Badge.svelte';
  import WatchOnly from './WatchOnly.svelte';

  const GROUPS = [
    ['deny', 'bad', 'Stops'],
    ['ask', 'warning', 'Asks you about'],
  ] as const;
  const guard = new Live(() => call('guard_view'), 'settings');
</script>

{#if guard.value}
  {const { rules, watch_only } = $derived(guard.value)}
  <h2>The guard</h2>
  <div class="card">
    <WatchOnly project={null} on={watch_only !== null} />
    {#each GROUPS as [mode, tone, label] (mode)}
      <div>
        <Badge tone={watch_only ? 'plain' : tone}>{watch_only ? 'Records' : label}</Badge>
        <ul class="soft">
          {#each rules.filter((rule) => rule.mode === mode) as rule, index (index)}<li>{rule.summary}</li>{/each}
        </ul>
      </div>
    {/each}
  </div>
{/if}

<style>
  ul {
    margin-top: 4px;
    padding-left: 18px;
    list-style: disc;
  }
</style>
