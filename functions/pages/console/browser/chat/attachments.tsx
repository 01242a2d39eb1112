import { useEffect, useState } from "preact/hooks";
import { revealHidden } from "../../../../../shared/approval/hidden-characters.ts";
import type { AttachmentView, ConversationClient } from "../../../../../shared/client/index.ts";
import { Alert } from "../parts/basics.tsx";
import { describeSize } from "../parts/format.ts";
import { Icon } from "../parts/icon.tsx";
import { useAction } from "../parts/use-action.ts";

/** An SVG can hold a script, so it is offered as a file like any other. */
const isPicture = ({ type }: AttachmentView) => /^image\/(png|jpeg|gif|webp|avif)$/.test(type);

export const Attachments = (props: { files: AttachmentView[] | undefined; conversation: ConversationClient }) =>
  props.files ? (
    <div class="files">
      {props.files.map((file) => (
        <Attachment key={file.id} file={file} conversation={props.conversation} />
      ))}
    </div>
  ) : null;

function Attachment({ file, conversation }: { file: AttachmentView; conversation: ConversationClient }) {
  const [url, setUrl] = useState<string>();
  const [isBroken, setBroken] = useState(false);
  const { run, error } = useAction();
  const name = revealHidden(file.name);

  // Only a request can carry the key, so the file is fetched and then shown from memory.
  async function load() {
    const made = URL.createObjectURL(await conversation.download(file.id));
    setUrl(made);
    return made;
  }
  const save = async () =>
    Object.assign(document.createElement("a"), { href: url ?? (await load()), download: file.name }).click();

  useEffect(() => void (isPicture(file) && run(load)), []);
  useEffect(() => (url ? () => URL.revokeObjectURL(url) : undefined), [url]);

  return (
    <div>
      {isPicture(file) && url && !isBroken && <img src={url} alt={name} onError={() => setBroken(true)} />}
      <button type="button" class="button file" title="Download" onClick={() => run(save)}>
        <Icon name="file" /> <bdi>{name}</bdi> <small>{describeSize(file.size)}</small>
      </button>
      <Alert headline="The file could not be read." error={error} />
    </div>
  );
}
