<script lang="ts">
  import type { SettingsPlan } from '../bindings';
  import DiffView from './DiffView.svelte';

  const { plan }: { plan: SettingsPlan } = $props();
</script>

{#each plan.notes as note (note)}
  <p class="prose">{note}</p>
{/each}
{#each plan.changes as change (change.path)}
  <DiffView diff={change.diff} file={change.removes_file ? `${change.path} (removed)` : change.path} />
{:else}
  <p class="soft">No settings file changes.</p>
{/each}
