<script lang="ts">
  import type { ProjectView } from '../bindings';
  import CheckSettings from '../checks/CheckSettings.svelte';
  import GuardSettings from '../guard/GuardSettings.svelte';
  import AddProject from '../hooks/AddProject.svelte';
  import { call } from '../lib/backend';
  import { isSpokenFor, stepOf } from '../lib/keys';
  import { Live } from '../lib/live.svelte';
  import { applyEdit, attempt } from '../lib/shell.svelte';
  import Badge from '../parts/Badge.svelte';
  import Empty from '../parts/Empty.svelte';
  import Search from '../parts/Search.svelte';
  import Switch from '../parts/Switch.svelte';
  import NotificationSettings from '../settings/NotificationSettings.svelte';

  const { project }: { project: string | null } = $props();

  const projects = new Live(() => call('projects'), 'settings');
  let search = $state('');
  let isAdding = $state(false);
  let root = $derived(project);
  const listed = $derived(
    (projects.value ?? [])
      .filter(({ path }) => path.toLowerCase().includes(search.toLowerCase()))
      .toSorted((one, other) => one.name.localeCompare(other.name)),
  );
  const selected = $derived(projects.value?.find((each) => each.root === root));

  $effect(() => {
    root ??= projects.value?.[0]?.root ?? null;
  });

  function switchHooks({ root: project, name }: ProjectView, on: boolean): void {
    root = project;
    void applyEdit({ edit: 'switch', project, on }, `Hooks are ${on ? 'on' : 'off'} in ${name}.`);
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = stepOf(event);
    if (!step || isSpokenFor(event)) return;
    event.preventDefault();
    const next = listed[listed.findIndex((each) => each.root === root) + step];
    if (next) document.getElementById(`project-${(root = next.root)}`)?.focus();
  }
</script>

<svelte:window {onkeydown} />

<div class="list-pane">
  <div class="toolbar">
    <Search bind:text={search} />
    <button aria-label="Add a project" onclick={() => (isAdding = true)}>Add…</button>
  </div>
  <ul aria-label="Projects">
    {#each listed as each (each.root)}
      <li class={['row', { selected: each.root === root }]}>
        <button
          id="project-{each.root}"
          class="grow pick"
          data-plain
          aria-current={each.root === root}
          onclick={() => (root = each.root)}
        >
          <strong class="clip">{each.name}</strong>
          <span class="soft clip">{each.path}</span>
        </button>
        {#if each.is_missing}<Badge>missing</Badge>{:else if !each.switch.is_on}<Badge tone="warning">off</Badge>{/if}
        <Switch
          label="Hooks in {each.name}"
          title="Covers every worktree. Off also stops the guard and hides a custom status line."
          on={each.switch.is_on}
          disabled={each.is_missing || each.switch.is_locked}
          onchange={(on) => switchHooks(each, on)}
        />
      </li>
    {/each}
  </ul>
</div>

<section class="page" aria-label="Project">
  {#if selected?.is_missing}
    <Empty title="{selected.name} is gone" hint="{selected.path} was moved or deleted. Its history is kept.">
      <button onclick={() => attempt(call('hide_project', { root: selected.root })).then(() => (root = null))}>
        Remove from the list
      </button>
    </Empty>
  {:else if selected}
    <header class="row">
      <h1 class="grow">{selected.name}</h1>
      <span>{selected.switch.is_on ? 'Hooks are on' : 'Hooks are off here'}</span>
      <Switch
        label="Hooks in this project"
        on={selected.switch.is_on}
        disabled={selected.switch.is_locked}
        onchange={(on) => switchHooks(selected, on)}
      />
    </header>
    <p class="soft">
      {#if selected.decided_in}
        Decided by <code>{selected.switch.decided_by?.key}</code> in <code>{selected.decided_in}</code>.
      {/if}
      {#if !selected.switch.is_locked}
        Switching off sets <code>disableAllHooks</code> in <code>.claude/settings.local.json</code>, for you only. It
        covers every worktree, hides a custom status line and stops Tenterhook’s guard too.
      {/if}
    </p>
    {#key selected.root}
      <GuardSettings project={selected.root} />
      <CheckSettings project={selected.root} />
      <NotificationSettings project={selected.root} />
    {/key}
  {:else if projects.error}
    <Empty title="Projects cannot be listed" hint={projects.error} />
  {:else if projects.value?.length === 0}
    <Empty title="No projects yet" hint="They appear here once Claude Code has run in them.">
      <button class="primary" onclick={() => (isAdding = true)}>Add a folder</button>
    </Empty>
  {/if}
</section>

{#if isAdding}
  <AddProject onclose={(added) => ([isAdding, root] = [false, added ?? root])} />
{/if}

<style>
  .list-pane {
    width: clamp(200px, 26vw, 320px);
  }
  ul {
    padding: 0;
    overflow-y: auto;
  }
  li {
    padding-right: 14px;
    border-left: 2px solid transparent;
  }
  .selected {
    border-left-color: var(--accent);
    background: var(--accent-soft);
  }
  .pick {
    display: grid;
    flex: 1;
    padding: 8px 0 8px 12px;
    border: 0;
    background: none;
    font-weight: inherit;
    text-align: left;
    outline-offset: -2px;
  }
  header {
    margin-bottom: 4px;
  }
</style>
