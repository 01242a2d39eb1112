import { type Api, demand, type Item, type Ledger } from "./api.ts";

export const key = "AIza-stand-in-gemini";

const unsigned = "skip_thought_signature_validator";
const fields = {
  request: "contents systemInstruction tools toolConfig generationConfig safetySettings serviceTier continuationToken",
  part: "text thought thoughtSignature inlineData functionCall functionResponse",
};

function checkKnown(value: object, known: string): void {
  for (const name of Object.keys(value)) {
    demand(known.split(" ").includes(name), `Invalid JSON payload received. Unknown name "${name}".`);
  }
}

const checkName = (name: string) => demand(/^[a-zA-Z_][\w.:-]{0,127}$/.test(name), `Invalid function name: ${name}`);

export const read: Api["read"] = ({ path, headers, body }, ledger) => {
  const [, method] = /^\/v1beta\/models\/[\w.-]+:(generateContent|streamGenerateContent\?alt=sse)$/.exec(path) ?? [];
  demand(method, `${path} is not found.`);
  demand(headers["x-goog-api-key"] === key, "API key not valid.", "auth");
  checkKnown(body, fields.request);
  const declarations = (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []);
  for (const declaration of declarations) checkDeclaration(declaration);
  const { mode = "AUTO", allowedFunctionNames: [named] = [] } = body.toolConfig?.functionCallingConfig ?? {};
  demand(!body.toolConfig || declarations.length > 0, "Function calling config is set without function_declarations.");
  demand(!named || declarations.some(({ name }) => name === named), "allowed_function_names should be a subset.");
  const { responseMimeType, responseJsonSchema, maxOutputTokens } = body.generationConfig ?? {};
  demand(mode !== "ANY" || !responseMimeType, "Forced function calling with a response mime type is unsupported.");
  demand(!responseJsonSchema || responseMimeType, "response_mime_type is required.");
  return {
    stream: method !== "generateContent",
    instructions: body.systemInstruction?.parts[0].text ?? "",
    tools: declarations.map((entry) => ({ name: entry.name, parameters: entry.parametersJsonSchema, entry })),
    toolChoice: named ? { tool: named } : { AUTO: "auto", VALIDATED: "auto", ANY: "required", NONE: "none" }[mode],
    parallelCalls: true,
    maxTokens: maxOutputTokens,
    items: itemsOf(body.contents, ledger),
  };
};

function checkDeclaration({ name, parameters, parametersJsonSchema: schema }): void {
  checkName(name);
  demand(!parameters, "parameters and parameters_json_schema are mutually exclusive.");
  demand(schema.type === "object", "parameters schema should be of type OBJECT.");
  JSON.stringify(schema, (_, node) => {
    if (node?.type === "array") demand(node.items?.constructor === Object, `${name}: items: missing field.`);
    if (typeof node?.$ref === "string") {
      demand(!Object.keys(node).some((keyword) => keyword[0] !== "$"), `${name}: $ref was set alongside other fields.`);
    }
    return node;
  });
}

function itemsOf(contents, ledger: Ledger): Item[] {
  demand(contents?.length > 0, "contents is not specified.");
  demand(contents.at(-1).role === "user", "Requests ending with a model turn are not supported.");
  const having = (content, field: string) => content?.parts.filter((part) => part[field]) ?? [];
  const turnStart = contents.findLastIndex((content) => content.role === "user" && having(content, "text").length > 0);
  return contents.flatMap((content, i) => {
    demand(content.parts.length > 0, "contents.parts must not be empty.");
    const calls = having(content, "functionCall");
    demand(calls.length === 0 || contents[i - 1]?.role === "user", "A function call turn must follow a user turn.");
    demand(i < turnStart || !calls[0] || calls[0].thoughtSignature, "Function call is missing a thought_signature.");
    const asked = having(contents[i - 1], "functionCall").map(({ functionCall: { id, name } }) => [id, name]);
    const answered = having(content, "functionResponse").map(({ functionResponse: { id, name } }) => [id, name]);
    demand(`${asked}` === `${answered}`, "The function response parts must match the function call parts.");
    let number = 0;
    // Calls without ids are paired by their order.
    const idOf = ({ id }) => id ?? `${content.role === "model" ? i : i - 1}.${number++}`;
    return content.parts.flatMap((part) => [...signatureOf(part, ledger), ...partItems(part, content.role, idOf)]);
  });
}

function signatureOf({ thoughtSignature: signature, ...part }, ledger: Ledger): Item[] {
  if (!signature || signature === unsigned) return [];
  demand(ledger.boundTo(signature) === carrierOf(part), "Corrupted thought signature.");
  return [{ type: "reasoning", text: part.thought ? part.text : "", signature }];
}

/** What a signature is bound to: the part that it rode on. */
export const carrierOf = (part): string => (part.functionCall ? "call" : `${part.thought ?? false} ${part.text}`);

function partItems(part, role: string, idOf): Item[] {
  checkKnown(part, fields.part);
  const { text, functionCall: call, functionResponse: answer } = part;
  if (call) {
    checkName(call.name);
    return [{ type: "call", id: idOf(call), name: call.name, arguments: call.args }];
  }
  if (answer) {
    const files = (answer.parts ?? []).map((inner) => fileOf(inner, /^(image\/(png|jpeg|webp)|application\/pdf)$/));
    return [{ type: "result", id: idOf(answer), text: answer.response.output ?? answer.response.error }, ...files];
  }
  if (part.inlineData) return [fileOf(part, /^(image\/(png|jpeg|webp|hei[cf])|application\/pdf|(audio|video)\/.+)$/)];
  demand(text || part.thoughtSignature, "Unable to submit request because it must have a text parameter.");
  return text && !part.thought ? [{ type: role === "model" ? "assistant" : "user", text }] : [];
}

function fileOf({ inlineData: { mimeType, data } }, types: RegExp): Item {
  demand(types.test(mimeType), `Unsupported MIME type: ${mimeType}`, "file");
  return { type: "file", mediaType: mimeType, base64: data };
}
