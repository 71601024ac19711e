<!-- What a session waits for and, while its bridge waits too, the ways to answer. -->
<script lang="ts">
  import type { Answer, RequestView } from '../bindings';
  import { call } from '../lib/backend';
  import { attempt } from '../lib/shell.svelte';
  import { visible } from '../lib/words';
  import DiffView from '../parts/DiffView.svelte';
  import Questions from './Questions.svelte';

  const { request }: { request: RequestView } = $props();

  const ask = $derived(request.ask);
  let reason = $state<string>();

  function answer(answer: Answer): void {
    void attempt(call('answer', { request: request.id, answer }));
  }

  /** The second half of a double click would land on the next request, which the person has not read. */
  function allow({ detail: clicks }: MouseEvent, how: Answer): void {
    if (clicks < 2) answer(how);
  }

  function deny(event: SubmitEvent): void {
    event.preventDefault();
    answer({ answer: 'deny', reason: reason ?? '' });
  }
</script>

{#if ask?.need === 'question'}
  <Questions questions={ask.questions} onanswer={(replies) => answer({ answer: 'replies', replies })} />
{:else}
  <p class={['callout prose', { mono: request.need === 'permission' }]}>
    {#if request.need === 'permission'}<span class="tool">{visible(request.tool ?? '')}</span>{/if}{visible(
      ask?.text || request.text,
    )}
  </p>
  {#if ask?.diff}<DiffView diff={ask.diff} />{/if}
  {#if ask?.warning}<p class="callout warning">{ask.warning}</p>{/if}
  {#if !ask || (ask.need === 'plan' && !ask.text)}
    <p class="soft">Answer this one in the terminal.</p>
  {:else if reason === undefined}
    <div class="actions">
      <button class="primary" data-plain onclick={(click) => allow(click, { answer: 'allow' })}>
        {ask.need === 'plan' ? 'Approve the plan' : 'Allow once'}
      </button>
      <button data-plain onclick={() => (reason = '')}>Deny…</button>
      {#each ask.suggestions as { rules, scope }, suggestion (suggestion)}
        <button class="always" data-plain onclick={(click) => allow(click, { answer: 'always', suggestion })}>
          Always allow <code>{visible(rules.join(', '))}</code>
          {scope}
        </button>
      {/each}
    </div>
  {:else}
    <form class="row" onsubmit={deny}>
      <input
        class="grow"
        aria-label="Reason"
        placeholder="Tell Claude what to do instead (optional)"
        bind:value={reason}
        {@attach (input) => input.focus()}
      />
      <button class="danger" data-plain>Deny</button>
      <button type="button" data-plain onclick={() => (reason = undefined)}>Back</button>
    </form>
  {/if}
{/if}

<style>
  .tool {
    margin-right: 1.5ch;
    color: var(--text-soft);
  }
  .always {
    flex: initial;
    white-space: normal;
    overflow-wrap: anywhere;
    text-align: left;
  }
</style>
