import { App, CfnOutput, Stack } from "aws-cdk-lib";
import { Toolround, type ToolroundProps } from "./cdk.ts";

/** Writes a cloud assembly, for `cdk deploy --app`, of a stack that holds only the construct. Gives its template. */
export function synthesize(name: string, outdir: string, props: ToolroundProps): string {
  const app = new App({ outdir, analyticsReporting: false });
  const stack = new Stack(app, name);
  const { url } = new Toolround(stack, "Toolround", props);
  new CfnOutput(stack, "Url", { value: url });
  return app.synth().getStackByName(name).templateFullPath;
}
