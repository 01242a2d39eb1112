import { defineConfig, notifiers } from "toolround";

export default defineConfig({
  instructions: `You help a shop's customers with their payments. Look a payment up before you refund it, and ask why.
A large refund goes to a manager: say so, and never promise one before it is made.`,
  // The manager's link starts with this. On your own machine it is filled in.
  // publicUrl: "https://PROJECT_NAME.YOUR-ACCOUNT.workers.dev",
  approvers: {
    manager: {
      notify: [
        notifiers.slack({ urlEnv: "MANAGER_SLACK_URL" }),
        // notifiers.email({ from: "refunds@example.com", to: "manager@example.com" }),
      ],
    },
  },
});
