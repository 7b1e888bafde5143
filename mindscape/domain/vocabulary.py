"""What the bodies of spans tend to say. They are compressed against it, so not a byte of it may change."""

_OPENINFERENCE = (
    '"llm.invocation_parameters":"{\\"model\\": \\"max_tokens\\": \\"temperature\\": '
    '"llm.tools.0.tool.json_schema":"{\\"name\\": \\"description\\": \\"input_schema\\": \\"properties\\": '
    '\\"required\\": [\\"additionalProperties\\": false'
    '"llm.input_messages.0.message.role":"system","llm.input_messages.1.message.content":"'
    '"llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments":"{'
    '.tool_call.function.name":"message.contents.0.message_content.text":"'
    '"llm.token_count.prompt":"llm.token_count.completion":"llm.token_count.total":'
    '"llm.token_count.prompt_details.cache_read":"llm.model_name":"llm.provider":"llm.system":"'
    '"input.mime_type":"application/json","output.mime_type":"text/plain","openinference.span.kind":"LLM"'
)
_OTHERS = (
    '"ai.operationId":"ai.generateText.doGenerate","ai.model.provider":"ai.model.id":"ai.prompt.messages":"'
    '"ai.response.text":"ai.response.finishReason":"ai.usage.inputTokens":"ai.usage.outputTokens":'
    '"ai.toolCall.name":"ai.toolCall.args":"ai.toolCall.result":"ai.telemetry.functionId":"'
    '"traceloop.entity.name":"traceloop.entity.input":"traceloop.entity.output":"traceloop.span.kind":"'
    '"mindscape.organism":"mindscape.kind":"mindscape.input":"mindscape.output":"'
    '"http.request.method":"POST","http.response.status_code":200,"url.full":"https://"server.address":"'
    '"events":[{"name":"exception","attributes":{"exception.type":"exception.message":"'
    '"exception.stacktrace":"Traceback (most recent call last):\\n  File \\"'
    '"session.id":"user.id":"deployment.environment.name":"'
    '{\\"command\\":\\"file_path\\":\\"description\\":\\"'
    '"attributes":{"input.value":"","output.value":"","thinking":""},"input":"input.value","output":"output.value"}'
)
_GENAI = (
    '"gen_ai.system":"gen_ai.system_instructions":"gen_ai.tool.definitions":"gen_ai.tool.description":"'
    '"gen_ai.request.max_tokens":"gen_ai.request.temperature":"gen_ai.response.finish_reasons":["stop"],'
    '"gen_ai.response.id":"gen_ai.response.model":"gen_ai.usage.cache_creation.input_tokens":'
    '[{\\"role\\":\\"assistant\\",\\"parts\\":[{\\"type\\":\\"text\\",\\"content\\":\\"'
    '{\\"type\\": \\"tool_call_response\\", \\"id\\": \\"name\\": \\"arguments\\": {\\"response\\": '
    '\\"finish_reason\\": \\"stop\\"}]'
    '{"name":"invoke_agent","attributes":{"gen_ai.agent.name":"","gen_ai.conversation.id":"'
    '","gen_ai.operation.name":"invoke_agent",'
    '{"name":"execute_tool","attributes":{"gen_ai.tool.name":"","gen_ai.tool.call.id":"'
    '","gen_ai.tool.call.arguments":"","gen_ai.operation.name":"execute_tool","gen_ai.tool.call.result":"'
    '"},"input":"gen_ai.tool.call.arguments","output":"gen_ai.tool.call.result"}'
    '{"name":"chat","attributes":{"gen_ai.provider.name":"openai","gen_ai.request.model":"gpt-'
    '"gen_ai.provider.name":"anthropic","gen_ai.request.model":"claude-'
    '","gen_ai.usage.input_tokens":,"gen_ai.usage.output_tokens":,"gen_ai.usage.cache_read.input_tokens":'
    ',"gen_ai.input.messages":"[{\\"role\\": \\"user\\", \\"parts\\": '
    '[{\\"type\\": \\"text\\", \\"content\\": \\"\\"}]}]","gen_ai.operation.name":"chat",'
    '"gen_ai.output.messages":"[{\\"role\\": \\"assistant\\", \\"parts\\": '
    '[{\\"type\\": \\"text\\", \\"content\\": \\"\\"}]}]"},'
    '"resource":{"telemetry.sdk.language":"python","telemetry.sdk.name":"opentelemetry",'
    '"telemetry.sdk.version":"","service.instance.id":"","service.version":"'
    '"},"resource":{"service.name":""},"scope":{"name":"","version":""},"otel":{"kind":1,"status":1'
    '"},"input":"gen_ai.input.messages","output":"gen_ai.output.messages"}'
)

VOCABULARY = (_OPENINFERENCE + _OTHERS + _GENAI).encode()
