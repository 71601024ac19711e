<script lang="ts">
  import Setting from '../parts/Setting.svelte';
  import Switch from '../parts/Switch.svelte';
  import { editGuard, scopeAt } from './settings';

  const { project, on }: { project: string | null; on: boolean } = $props();
</script>

<Setting name="Watch only" hint="Stop nothing, and record what would have been stopped.">
  <Switch label="Watch only" {on} onchange={(on) => editGuard(project, scopeAt(project), { edit: 'watch_only', on })} />
</Setting>
