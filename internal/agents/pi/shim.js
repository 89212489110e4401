export default function (pi) {
  const notes = new Map(); // by call: what to say with its result
  let begun; // the session whose first prompt has been seen
  const send = (program, event, ctx) =>
    run(program, "pi", ctx.cwd, { ...event, cwd: ctx.cwd, session: ctx.sessionManager.getSessionId(), sessionFile: ctx.sessionManager.getSessionFile() });
  const on = safely((type, handler) => pi.on(type, safely(handler)));

  on("tool_call", async (event, ctx) => {
    const reply = await send("pretooluse", event, ctx);
    if (reply.deny) return { block: true, reason: reply.deny };
    if (reply.limit) event.input.limit = reply.limit;
    if (reply.advice) remember(notes, event.toolCallId, reply.advice);
  });

  on("tool_result", async ({ type, toolName, toolCallId, input, isError, content, structuredContent }, ctx) => {
    const reply = await send("posttooluse", { type, toolName, toolCallId, input, isError, content: content.filter((block) => block.type === "text") }, ctx);
    const advice = paragraphs(take(notes, toolCallId), reply.advice);
    // The structured copy is dropped along with what was replaced.
    if (reply.output) return { content: [{ type: "text", text: paragraphs(reply.output, advice) }, ...content.filter((block) => block.type !== "text")] };
    if (advice) return { content: [...content, { type: "text", text: "\n" + advice }], structuredContent };
  });

  on("input", async ({ type, text, source }, ctx) => {
    const { deny } = await send("userpromptsubmit", { type, text, source }, ctx);
    if (!deny) return;
    if (ctx.hasUI) ctx.ui.notify(deny, "warning");
    else console.error(deny);
    return { action: "handled" };
  });

  on("before_agent_start", async ({ type }, ctx) => {
    if (begun === ctx.sessionManager.getSessionId()) return;
    begun = ctx.sessionManager.getSessionId();
    const { advice } = await send("sessionstart", { type }, ctx);
    if (advice) return { message: { customType: "enforce", content: advice, display: true } };
  });

  on("session_compact", async ({ type }, ctx) => {
    const { advice } = await send("sessionstart", { type }, ctx);
    if (advice) await pi.sendMessage({ customType: "enforce", content: advice, display: false });
  });

  // After a /reload, the copy that served may be gone.
  on("session_shutdown", (_, ctx) => {
    serving.delete(ctx.cwd);
  });
}
