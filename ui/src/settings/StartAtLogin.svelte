<script lang="ts">
  import { call, change } from '../lib/backend';
  import { Live } from '../lib/live.svelte';
  import { attempt } from '../lib/shell.svelte';
  import Setting from '../parts/Setting.svelte';
  import Switch from '../parts/Switch.svelte';

  const starts = new Live(() => call('starts_at_login'), 'settings');
</script>

<Setting name="Start at login" hint={starts.error ?? 'In the tray, with no window.'}>
  <Switch
    label="Start at login"
    on={starts.value ?? false}
    onchange={(on) => attempt(change('set_start_at_login', { on }))}
  />
</Setting>
