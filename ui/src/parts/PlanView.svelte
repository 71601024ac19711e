<script lang="ts">
  import type { SettingsPlan } from '../bindings';
  import { short } from '../lib/words';
  import DiffView from './DiffView.svelte';
  import Ticked from './Ticked.svelte';

  const { plan }: { plan: SettingsPlan } = $props();
</script>

{#each plan.notes as note (note)}
  <p class="prose"><Ticked text={note} /></p>
{/each}
{#each plan.changes as change (change.path)}
  <DiffView diff={change.diff} file="{short(change.path)}{change.removes_file ? ' (removed)' : ''}" />
{:else}
  <p class="soft">No settings file changes.</p>
{/each}
