import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((block) => block.text ?? '').join('\n');

export function sourcesIn(input) {
  return [...input.matchAll(/<source id="(\d+)" ([^>]*)>\n(.*?)\n<\/source>/gs)].map(([, id, marks, text]) => ({
    id: Number(id),
    marks,
    text,
  }));
}

/** A decision that takes the first line of a source for its title, and the second for its reason. */
export function decisionFrom({ id, text }, more = {}) {
  const [title, quote = title] = text.split('\n');
  return { source: id, title, why: quote, quote, rejected: [], terms: [], importance: 3, ...more };
}

function messagesEvents(body, { text, tool, stop = 'end_turn' }, usage) {
  const isToolCall =
    tool ||
    (body.tools?.some(({ name }) => name === 'StructuredOutput') &&
      body.messages.every(({ role }) => role !== 'assistant') &&
      text.startsWith('{'));
  const pieces = text.match(/.{1,7}/gs) ?? [];
  return [
    {
      type: 'message_start',
      message: {
        id: `msg_${randomUUID()}`,
        type: 'message',
        role: 'assistant',
        model: body.model,
        content: [],
        usage: { ...usage, output_tokens: 0 },
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: isToolCall
        ? { type: 'tool_use', id: `toolu_${body.messages.length}`, name: tool ?? 'StructuredOutput', input: {} }
        : { type: 'text', text: '' },
    },
    ...pieces.map((piece) => ({
      type: 'content_block_delta',
      index: 0,
      delta: isToolCall ? { type: 'input_json_delta', partial_json: piece } : { type: 'text_delta', text: piece },
    })),
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: isToolCall ? 'tool_use' : stop },
      usage: { output_tokens: usage.output_tokens },
    },
    { type: 'message_stop' },
  ];
}

function responsesEvents({ text, tool }, usage) {
  return [
    { type: 'response.created', response: { id: 'resp_1' } },
    {
      type: 'response.output_item.done',
      item: tool
        ? { type: 'custom_tool_call', id: 'ctc_1', call_id: `call_${randomUUID()}`, name: tool, input: text }
        : { type: 'message', role: 'assistant', id: 'msg_1', content: [{ type: 'output_text', text }] },
    },
    {
      type: 'response.completed',
      response: { id: 'resp_1', usage: { ...usage, total_tokens: usage.input_tokens + usage.output_tokens } },
    },
  ];
}

function geminiAnswer({ text, tool }, { input_tokens, output_tokens }) {
  const parts = [tool ? { functionCall: { name: tool, args: JSON.parse(text) } } : { text }];
  const usageMetadata = {
    promptTokenCount: input_tokens,
    candidatesTokenCount: output_tokens,
    totalTokenCount: input_tokens + output_tokens,
  };
  return { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata };
}

/** A scripted server for Anthropic's Messages API, OpenAI's Responses API as Codex uses it, and Gemini's API. */
export async function startModelServer() {
  const model = {
    requests: [],
    tokens: 0,
    /** The decisions for one source. */
    decide: (source) =>
      source.marks.includes('context') || !/because/i.test(source.text) ? [] : [decisionFrom(source)],
    judge: () => 'unrelated',
    answer: () => 'No reason is recorded.',
    /** May give `{ status, headers }` or `{ text, stop, tool, inputTokens }` to answer with instead. A tool's input is `text`. */
    intercept: () => undefined,
    calls: (kind) => model.requests.filter((request) => request.kind === kind),
  };
  const scripted = ({ kind, input }) => {
    if (kind === 'extract') return JSON.stringify({ decisions: sourcesIn(input).flatMap(model.decide) });
    if (kind === 'answer') return model.answer(input);
    const pairs = [...input.matchAll(/<pair id="(\d+)">\n<first>(.*)<\/first>\n<second>(.*)<\/second>/g)];
    return JSON.stringify({
      verdicts: pairs.map(([, id, first, second]) => ({ pair: Number(id), verdict: model.judge(first, second) })),
    });
  };

  const server = createServer(async (incoming, response) => {
    if (
      incoming.method !== 'POST' ||
      !/(?:^\/v1\/(?:messages|responses)|[gG]enerateContent)(?:\?|$)/.test(incoming.url)
    )
      return response.writeHead(404).end();
    const body = await json(incoming);
    const input = (body.messages ?? body.input ?? body.contents)
      .filter(({ role }) => role === 'user')
      .map(({ content, parts }) => textOf(content ?? parts))
      .join('\n');
    const kind = input.includes('<source id') ? 'extract' : input.includes('<pair id') ? 'relate' : 'answer';
    const request = { kind, input, system: textOf(body.system), body, headers: incoming.headers };
    model.requests.push(request);
    const reply = (await model.intercept(request)) ?? { text: scripted(request) };
    if (reply.status) {
      const error = { type: 'error', error: { type: 'api_error', message: reply.text ?? 'Scripted failure' } };
      return response
        .writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
        .end(JSON.stringify(error));
    }
    const usage = {
      input_tokens: reply.inputTokens ?? Math.ceil((request.system + input).length / 4),
      output_tokens: Math.ceil(reply.text.length / 4),
    };
    model.tokens += usage.input_tokens + usage.output_tokens;
    if (body.contents) {
      const [answer, isStream] = [JSON.stringify(geminiAnswer(reply, usage)), incoming.url.includes('stream')];
      return response
        .writeHead(200, { 'content-type': isStream ? 'text/event-stream' : 'application/json' })
        .end(isStream ? `data: ${answer}\n\n` : answer);
    }
    const events = body.messages ? messagesEvents(body, reply, usage) : responsesEvents(reply, usage);
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(model, {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  });
}
