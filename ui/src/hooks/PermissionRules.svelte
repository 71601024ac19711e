<script lang="ts">
  import type { PermissionRule } from '../bindings';
  import { count, short, visible } from '../lib/words';
  import Badge from '../parts/Badge.svelte';

  const { permissions }: { permissions: PermissionRule[] } = $props();

  const TONES = { deny: 'bad', ask: 'warning', allow: 'plain' } as const;
  const SHOWN_AT_FIRST = 6;

  let showsAll = $state(false);
  const shown = $derived(showsAll ? permissions : permissions.slice(0, SHOWN_AT_FIRST));
</script>

{#if permissions.length > 0}
  <h2>Permission rules</h2>
  <div class="card">
    {#each shown as { effect, rule, source, file }, index (index)}
      <div class="row">
        <Badge tone={TONES[effect]}>{effect}</Badge>
        <code class="grow prose">{visible(rule)}</code>
        <span class="soft" title={short(file)}>{source}</span>
      </div>
    {/each}
    <div class="row">
      <span class="soft grow">These hold even while hooks are off. Change them with /permissions in Claude Code.</span>
      {#if shown.length < permissions.length}
        <button class="link" onclick={() => (showsAll = true)}>Show all {count(permissions.length, 'rule')}</button>
      {/if}
    </div>
  </div>
{/if}
