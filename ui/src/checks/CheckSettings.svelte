<script lang="ts">
  const { project }: { project: string | null } = $props();
</script>
