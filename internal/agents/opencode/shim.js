async function server(context) {
  const directory = context?.directory;
  const send = (program, hook, input, output) => run(program, "opencode", directory, { hook, directory, input, output });
  const running = new Map(); // by call: the note for its result, or ""
  const advised = new Map(); // by the part of a call that failed
  const compacting = new Set(); // sessions
  const begun = new Map(); // by session: whether a prompt has been seen; null for a subagent's

  const before = safely(async (input, output) => {
    const reply = await send("pretooluse", "tool.execute.before", input, output);
    if (reply.deny) return reply.deny;
    if (reply.limit) output.args.limit = reply.limit;
    remember(running, input.sessionID + input.callID, reply.advice ?? "");
  });

  // For a prompt that is held, the client shows only that there was an error. The reason comes after that, so as to stay on the screen.
  const toast = safely((message) => context.client.tui.showToast({ body: { message, variant: "warning", duration: 20000 } }));
  const tell = safely((message) => (process.argv.includes("run") ? console.error(message) : setTimeout(toast, 500, message)));

  const prompted = safely(async (input, output) => {
    compacting.delete(input.sessionID);
    const parts = output.parts.filter((part) => part.type === "text" || part.url?.startsWith("file:"));
    const { deny } = await send("userpromptsubmit", "chat.message", input, { parts });
    if (deny) {
      tell(deny);
      return deny;
    }
    if (begun.has(input.sessionID)) return;
    remember(begun, input.sessionID, true);
    const { advice } = await send("sessionstart", "chat.message", input);
    const { id: messageID, sessionID } = output.message;
    if (advice) output.parts.push({ id: "prt" + messageID.slice(3), messageID, sessionID, type: "text", text: advice, synthetic: true });
  });

  return {
    event: safely(async ({ event }) => {
      if (event.type === "session.created" && event.properties.info.parentID) remember(begun, event.properties.info.id, null);
    }),

    "tool.execute.before": async (input, output) => {
      const denial = await before(input, output);
      if (denial) throw new Error(denial); // the only way to deny
    },

    "tool.execute.after": safely(async (input, output) => {
      const note = take(running, input.sessionID + input.callID);
      const { exit, truncated, outputPath } = output.metadata ?? {};
      const content = output.content?.filter((block) => block.type === "text" || block.resource?.text); // an MCP tool's
      const reply = await send("posttooluse", "tool.execute.after", input, { output: output.output, content, metadata: { exit, truncated, outputPath } });
      if (content) {
        if (reply.output) JSON.parse(reply.output).forEach((block, i) => Object.assign(content[i], block));
        if (reply.advice) output.content.push({ type: "text", text: reply.advice });
      } else if (reply.output || note || reply.advice) output.output = paragraphs(reply.output ?? output.output, note, reply.advice);
    }),

    // A tool's error skips the hook above. This one sees it before the model does, and again for every later request.
    "experimental.chat.messages.transform": safely(async (_, output) => {
      for (const part of output.messages.flatMap((message) => message.parts)) {
        if (part.type !== "tool" || part.state.status !== "error") continue;
        if (take(running, part.sessionID + part.callID) !== undefined) {
          const { advice, output: replaced } = await send("posttoolusefailure", "experimental.chat.messages.transform", part);
          if (advice || replaced) remember(advised, part.id, paragraphs(replaced ?? part.state.error, advice));
        }
        if (advised.has(part.id)) part.state.error = advised.get(part.id);
      }
    }),

    "chat.message": async (input, output) => {
      const denial = await prompted(input, output);
      if (denial) throw new Error(denial);
    },

    "experimental.session.compacting": safely(async (input, output) => {
      compacting.add(input.sessionID);
      const { advice } = await send("precompact", "experimental.session.compacting", input);
      if (advice) output.context.push(advice);
    }),

    // The next text of a session that is compacting is its summary, with which the snapshot is kept word for word.
    "experimental.text.complete": safely(async (input, output) => {
      if (!compacting.delete(input.sessionID)) return;
      const { advice } = await send("sessionstart", "experimental.text.complete", { ...input, subagent: begun.get(input.sessionID) === null });
      output.text = paragraphs(output.text, advice);
    }),
  };
}

export default { id: "enforce", server };
