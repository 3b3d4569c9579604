import { render, type VNode } from "preact";
import { openAction } from "./actions/action.ts";
import { ActionDialog } from "./actions/dialog.tsx";
import { Ended } from "./actions/ending.tsx";
import { connected } from "./api.ts";
import { Guide, guideTopic } from "./parts/guide.tsx";
import { route } from "./route.ts";
import { Shell } from "./shell.tsx";
import { Corner } from "./views/sessions.tsx";

function App(): VNode {
  const { view } = route.use(), action = openAction.use(), topic = guideTopic.use(), online = connected.use();
  return (
    <>
      {view === "corner" ? <Corner /> : <Shell view={view} />}
      {action && <ActionDialog key={action} action={action} />}
      <Ended />
      {topic && <Guide topic={topic} />}
      {!online && <p class="problem offline" role="alert">aht has stopped. Run aht window to open it again.</p>}
    </>
  );
}

render(<App />, document.body);
