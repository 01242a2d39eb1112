import { SESv2Client, SendEmailCommand } from "@aws-sdk/client-sesv2";
import type { Email } from "../../shared/runtime/platform.ts";
import { clientOptions } from "../../shared/store/dynamodb/client-options.ts";

// The round retries a delivery itself, and each further attempt here could be one more copy in an inbox.
const client = new SESv2Client({ ...clientOptions(10_000), maxAttempts: 1 });

const content = (Data: string) => ({ Data, Charset: "UTF-8" });

export async function sendEmail({ from, to, subject, text, html }: Email): Promise<void> {
  const Body = { Text: content(text), Html: html === undefined ? undefined : content(html) };
  await client.send(
    new SendEmailCommand({
      FromEmailAddress: from,
      Destination: { ToAddresses: [to] },
      Content: { Simple: { Subject: content(subject), Body } },
    }),
  );
}
