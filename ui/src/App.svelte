<script lang="ts">
  import { call, connect, listen } from './lib/backend';
  import { quit } from './lib/commands';
  import { Live } from './lib/live.svelte';
  import { attempt, go, open, shell } from './lib/shell.svelte';
  import { VIEWS } from './lib/views';
  import Palette from './Palette.svelte';
  import Dialog from './parts/Dialog.svelte';
  import Empty from './parts/Empty.svelte';
  import PlanView from './parts/PlanView.svelte';
  import Toast from './parts/Toast.svelte';
  import Sidebar from './Sidebar.svelte';
  import Activity from './views/Activity.svelte';
  import Blocked from './views/Blocked.svelte';
  import Now from './views/Now.svelte';
  import Projects from './views/Projects.svelte';
  import Settings from './views/Settings.svelte';
  import Tests from './views/Tests.svelte';
  import Welcome from './views/Welcome.svelte';

  // Nothing is loaded before the signals flow, so that no change falls between the two.
  const connected = connect().then((route) => route && go(route));
  const status = new Live(() => connected.then(() => call('status')), 'events', 'settings');
  const route = $derived(shell.route);
  let isCommanding = $state(false);

  $effect(() =>
    listen((signal) => {
      if (signal.signal === 'navigate') go(signal);
    }),
  );

  function onkeydown(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !status.value) return;
    const view = VIEWS[Number(event.key) - 1]?.[0];
    if (view) open(view);
    else if (event.key === 'k') isCommanding = !isCommanding;
    else if (event.key === 'q') quit(status.value);
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

{#if status.value?.is_first_run}
  <Welcome ondone={status.reload} />
{:else if status.value}
  <Sidebar status={status.value} oncommands={() => (isCommanding = true)} />
  <main>
    {#if route.view === 'now'}
      <Now session={route.session} status={status.value} />
    {:else if route.view === 'activity'}
      <Activity event={route.event} />
    {:else if route.view === 'blocked'}
      <Blocked event={route.event} />
    {:else if route.view === 'tests'}
      <Tests project={route.project} />
    {:else if route.view === 'projects'}
      <Projects project={route.project} />
    {:else}
      <Settings status={status.value} />
    {/if}
  </main>
{:else if status.error}
  <main>
    <Empty title="Tenterhook does not answer" hint={status.error}>
      <button onclick={status.reload}>Try again</button>
    </Empty>
  </main>
{/if}

{#if isCommanding && status.value}<Palette status={status.value} onclose={() => (isCommanding = false)} />{/if}

{#if shell.review}
  {const { title, confirm, plan, answer } = $derived(shell.review)}
  <Dialog {title} {confirm} onconfirm={() => answer(true)} onclose={() => answer(false)}><PlanView {plan} /></Dialog>
{/if}

{#if shell.isAskingToQuit}
  <Dialog
    title="Hooks are paused"
    confirm="End the pause and quit"
    onconfirm={() => attempt(call('quit', { end_pauses: true }))}
    onclose={() => (shell.isAskingToQuit = false)}
  >
    <p>
      Only the running app ends a pause on time. If you leave it, hooks stay off until the app or the <code>
        tenterhook
      </code> command next starts after its end.
    </p>
    {#snippet extra()}
      <button type="button" onclick={() => attempt(call('quit', { end_pauses: false }))}>Quit and leave it</button>
    {/snippet}
  </Dialog>
{/if}

<Toast />

<style>
  main {
    display: flex;
    flex: 1;
    min-width: 0;
  }
</style>
