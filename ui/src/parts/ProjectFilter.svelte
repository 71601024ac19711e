<script lang="ts">
  import { call } from '../lib/backend';
  import { Live } from '../lib/live.svelte';
  import { byName } from '../lib/project-list';

  let { project = $bindable() }: { project: string | undefined } = $props();

  const projects = new Live(() => call('projects'), 'settings');
  const sorted = $derived(byName(projects.value));
</script>

<select aria-label="Project" class="grow" bind:value={project}>
  <option value={undefined}>All projects</option>
  {#each sorted as { root, name, path } (root)}
    <option value={root}>{sorted.some((other) => other.name === name && other.root !== root) ? path : name}</option>
  {/each}
</select>
