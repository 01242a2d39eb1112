import { useEffect, useState } from "preact/hooks";
import { keyIn, savedKey, saveKey } from "./key.ts";
import { Alert } from "./parts/basics.tsx";
import { useAction } from "./parts/use-action.ts";
import { connect, type Session } from "./session.ts";
import { Shell } from "./shell.tsx";

/** Asks for the key until the API takes one. */
export function App() {
  const [access, setAccess] = useState<Omit<Session, "changed">>();
  const [isAsking, setAsking] = useState(false);
  const { run, error } = useAction();

  function signOut() {
    saveKey("");
    setAccess(undefined);
    setAsking(true);
  }

  async function signIn(key: string) {
    const client = connect(key, signOut);
    try {
      if (/[^!-~]/.test(key)) throw new Error("A key has no spaces or accents. Copy it again.");
      setAccess({ client, agents: (await client.agents()).items });
      saveKey(key);
    } catch (error) {
      setAsking(true);
      const isRefused = error instanceof Error && "status" in error && error.status === 401;
      if (!isRefused) throw error;
      if (key) throw new Error("That is not this server's key.");
    }
  }

  // With no key, a host app's own sign-in may still let the browser in.
  useEffect(() => void run(() => signIn(savedKey())), []);

  if (access) return <Shell {...access} onSignOut={signOut} />;
  if (!isAsking) return null;
  return (
    <main class="sign-in">
      <form
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          const key = keyIn(String(new FormData(event.currentTarget).get("key")));
          run(() => signIn(key));
        }}
      >
        <h1 class="brand">Toolround</h1>
        <label for="key">Operator's key</label>
        <input
          id="key"
          name="key"
          type="password"
          autocomplete="current-password"
          aria-describedby="key-hint"
          required
        />
        <p class="hint" id="key-hint">
          The value of <code>TOOLROUND_API_KEY</code>. For a local server, it is in <code>.dev.vars</code>.
        </p>
        <Alert headline="Not signed in." error={error} />
        <div class="actions">
          <button type="submit" class="primary">
            Sign in
          </button>
        </div>
      </form>
    </main>
  );
}
