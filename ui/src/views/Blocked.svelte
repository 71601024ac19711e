<script lang="ts">
  import EventBrowser from '../events/EventBrowser.svelte';
  import Empty from '../parts/Empty.svelte';
  import ProjectFilter from '../parts/ProjectFilter.svelte';

  const { event }: { event: number | null } = $props();

  let search = $state('');
  let project = $state<string>();
</script>

<EventBrowser
  name="Blocked"
  query={{ kind: 'blocked', project }}
  bind:search
  {event}
  isFiltered={Boolean(project)}
  groupsRepeats
>
  {#snippet filters()}
    <div class="row filters"><ProjectFilter bind:project /></div>
  {/snippet}
  {#snippet empty()}
    <Empty
      title="Nothing has been blocked"
      hint="Whatever the guard, your own hooks or a deny rule stops appears here."
    />
  {/snippet}
</EventBrowser>
