<script lang="ts">
  import { call } from '../lib/backend';
  import { Live } from '../lib/live.svelte';
  import { attempt } from '../lib/shell.svelte';
  import Setting from '../parts/Setting.svelte';
  import Switch from '../parts/Switch.svelte';

  const starts = new Live(() => call('starts_at_login'));
</script>

<Setting name="Start at login" hint={starts.error ?? 'In the tray, with no window.'}>
  <Switch
    label="Start at login"
    on={starts.value ?? false}
    onchange={(on) => attempt(call('set_start_at_login', { on })).then(starts.reload)}
  />
</Setting>
