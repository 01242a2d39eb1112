import { useSession } from "../session.ts";

export function AgentPicker({ agent, onPick }: { agent: string | undefined; onPick(agent: string): void }) {
  const { agents } = useSession();
  if (agents.length === 1) return <small class="agent">{agents[0]?.model}</small>;
  return (
    <select class="agent" aria-label="Agent" onChange={(event) => onPick(event.currentTarget.value)}>
      {agents.map(({ name, model }) => (
        <option key={name} value={name} selected={name === agent}>
          {name} · {model}
        </option>
      ))}
    </select>
  );
}
