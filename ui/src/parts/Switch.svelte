<!-- It shows what it is given and never flips by itself, so it always tells the true state. -->
<script lang="ts">
  interface Props {
    label: string;
    on: boolean;
    disabled?: boolean;
    title?: string;
    onchange: (on: boolean) => unknown;
  }
  const { label, on, disabled = false, title, onchange }: Props = $props();
</script>

<button
  type="button"
  role="switch"
  aria-checked={on}
  aria-label={label}
  {disabled}
  {title}
  onclick={() => onchange(!on)}
></button>

<style>
  button {
    position: relative;
    width: 30px;
    min-height: 18px;
    padding: 0;
    border: 0;
    border-radius: 9px;
    background: var(--line-strong);
  }
  button::after {
    content: '';
    position: absolute;
    top: 2px;
    left: 2px;
    width: 14px;
    height: 14px;
    border-radius: 7px;
    background: #ffffff;
  }
  [aria-checked='true'] {
    background: var(--accent);
  }
  [aria-checked='true']::after {
    left: 14px;
    background: var(--on-accent);
  }
</style>
