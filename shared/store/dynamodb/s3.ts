import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
  type S3ClientConfig,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { randomId } from "../../util/crypto.ts";
import type { Disk } from "../store.ts";
import { clientOptions } from "./client-options.ts";
import { cursorAfter, keyBefore } from "./cursor.ts";

/** Turns the failures with these statuses into undefined. */
const unless =
  (...statuses: number[]) =>
  (error: unknown) => {
    if (error instanceof S3ServiceException && statuses.includes(error.$metadata.httpStatusCode ?? 0)) return undefined;
    throw error;
  };

/** S3 encodes listed keys as a form does, since XML cannot hold every character. */
const decodeKey = (key: string) => decodeURIComponent(key.replaceAll("+", " "));

/** Opens an S3 bucket, and gives each of its folders as a bucket of its own. */
export function openS3(Bucket: string, config?: S3ClientConfig): (folder: string) => Disk {
  const client = new S3Client({ ...clientOptions(30_000), ...config });

  return (folder) => {
    const at = (key: string) => ({ Bucket, Key: folder + key });
    return {
      async get(key) {
        const object = await client.send(new GetObjectCommand(at(key))).catch(unless(404));
        return (await object?.Body?.transformToByteArray()) as Uint8Array<ArrayBuffer> | undefined;
      },

      async put(key, Body) {
        await client.send(new PutObjectCommand({ ...at(key), Body }));
      },

      async create(key, Body) {
        const writer = randomId();
        const put = new PutObjectCommand({ ...at(key), Body, IfNoneMatch: "*", Metadata: { writer } });
        if (await client.send(put).catch(unless(409, 412))) return true;
        // The object in the way is our own if the SDK repeated a put whose reply was lost.
        const found = await client.send(new HeadObjectCommand(at(key))).catch(unless(404));
        return found ? found.Metadata?.writer === writer : this.create(key, Body);
      },

      async delete(key) {
        await client.send(new DeleteObjectCommand(at(key)));
      },

      async list(request) {
        const after = keyBefore(request);
        const { Contents = [], IsTruncated } = await client.send(
          new ListObjectsV2Command({
            Bucket,
            Prefix: folder + request.prefix,
            StartAfter: after && folder + after,
            MaxKeys: request.limit,
            EncodingType: "url",
          }),
        );
        const items = Contents.map(({ Key = "", Size = 0, LastModified }) => ({
          key: decodeKey(Key).slice(folder.length),
          size: Size,
          modifiedAt: Number(LastModified),
        }));
        const last = items.at(-1);
        return last && IsTruncated ? { items, cursor: cursorAfter(last.key) } : { items };
      },
    };
  };
}
