import { attachment, defineTool, parameter } from "toolround";
import { createFolder, list, move, remove, replace, textOf, write } from "./lib/disk-actions.ts";
import { alone } from "./lib/disk-lock.ts";
import { cleanPath, diskOf, readAttached, readStored } from "./lib/files.ts";
import { needed } from "./lib/needed.ts";

const harmless = ["list", "read", "write", "create_folder"];

export default defineTool({
  description: "List, read, write, edit, move, rename and delete the user's stored files and folders.",
  examples: ["Save this as notes.txt", "Which files do I have?", "Delete the old drafts folder", "Rename report.md"],
  parameters: {
    action: parameter("What to do. `replace` changes a piece of text in a file.", {
      enum: ["list", "read", "write", "replace", "move", "delete", "create_folder"],
    }),
    path: parameter("A file or folder, such as notes/plan.md. Leave it out to list everything.", { required: false }),
    text: parameter("For write, the content. For replace, the new text.", { required: false }),
    attachment: parameter("For write, in place of text: the name of a file in this conversation.", { required: false }),
    overwrite: parameter("For write: replace the file if it exists.", { type: "boolean", required: false }),
    old_text: parameter("For replace: text that occurs exactly once in the file.", { required: false }),
    destination: parameter("For move: the whole new path, which must be free.", { required: false }),
    cursor: parameter("For list: the cursor that the last page gave.", { required: false }),
  },
  available: (env) => env.DISK ?? env.TOOLROUND_BUCKET,
  needs: "the DISK binding (R2) or TOOLROUND_BUCKET (S3)",
  // Without `overwrite`, the bucket itself refuses a write to a path that is taken.
  approval: { when: ({ action, overwrite }) => !harmless.includes(action) || overwrite === true },
  async execute(args, context) {
    const { action } = args;
    if (action === "list") return list(diskOf(context), cleanPath(args.path ?? ""), args.cursor);
    const path = named(needed(args, "path"));
    if (action === "read") {
      const bytes = await readStored(diskOf(context), path);
      const text = textOf(bytes);
      return text === undefined ? attachment(bytes, { name: path.split("/").at(-1) }) : { path, text };
    }
    return alone(context, async (disk) => {
      switch (action) {
        case "write": {
          if (args.attachment && args.text) throw new Error("Give text or an attachment, not both.");
          const bytes = args.attachment
            ? (await readAttached(context, args.attachment)).bytes
            : new TextEncoder().encode(needed(args, "text"));
          return write(disk, path, bytes, args.overwrite);
        }
        case "replace":
          return replace(disk, path, needed(args, "old_text"), needed(args, "text"));
        case "move":
          return move(disk, path, named(needed(args, "destination")));
        case "delete":
          return remove(disk, path);
        case "create_folder":
          return createFolder(disk, path);
      }
    });
  },
});

function named(path: string): string {
  const clean = cleanPath(path);
  if (!clean) throw new Error("Name a file or a folder. The top folder can only be listed.");
  return clean;
}
