<script lang="ts">
  import type { ProjectView } from '../bindings';
  import CheckSettings from '../checks/CheckSettings.svelte';
  import GuardSettings from '../guard/GuardSettings.svelte';
  import AddProject from '../hooks/AddProject.svelte';
  import HookBoard from '../hooks/HookBoard.svelte';
  import ProjectHeader from '../hooks/ProjectHeader.svelte';
  import ProjectRow from '../hooks/ProjectRow.svelte';
  import { call } from '../lib/backend';
  import { isSpokenFor, stepOf } from '../lib/keys';
  import { Live } from '../lib/live.svelte';
  import { applyEdit, attempt } from '../lib/shell.svelte';

  import Empty from '../parts/Empty.svelte';
  import Search from '../parts/Search.svelte';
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

  // Scripts are not watched, since hooks write logs beside them. They are looked at again on coming back to the window.
  let visits = $state(0);
  const news = new Live(() => call('hook_news', { root: root ?? '' }), 'events');
  const failing = $derived(JSON.stringify([visits, news.value?.failing ?? []]));
  const runs = $derived(JSON.stringify([failing, news.value?.latest ?? []]));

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

<svelte:window {onkeydown} onfocus={() => (visits += 1)} />

<div class="list-pane">
  <div class="toolbar">
    <Search bind:text={search} />
    <button aria-label="Add a project" onclick={() => (isAdding = true)}>Add…</button>
  </div>
  <ul aria-label="Projects">
    {#each listed as each (each.root)}
      <ProjectRow
        project={each}
        isSelected={each.root === root}
        revision={failing}
        onpick={() => (root = each.root)}
        onswitch={(on) => switchHooks(each, on)}
      />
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
    {#key selected.root}
      <ProjectHeader project={selected} onswitch={(on) => switchHooks(selected, on)} />
      <HookBoard root={selected.root} revision={runs} />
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
</style>
