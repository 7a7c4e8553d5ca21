"""Small logs in the forms of agents other than Claude Code."""

CWD = "/home/dev/site"


def at(second):
    return f"2026-10-06T10:00:{second:02}.000Z"


def copilot_event(kind, second, **data):
    return {"type": kind, "id": f"{kind}-{second}", "timestamp": at(second), "data": data}


def copilot_call(call, second, tool, result=None, **arguments):
    return [copilot_event("tool.execution_start", second, toolCallId=call, toolName=tool, arguments=arguments),
            copilot_event("tool.execution_complete", second, toolCallId=call, success=True,
                          result=result and {"content": result})]


def pi_header(session="pi-session", time=at(0), **more):
    return {"type": "session", "version": 3, "id": session, "timestamp": time, "cwd": CWD, **more}


def pi_message(second, **message):
    return {"type": "message", "id": f"m{second}", "timestamp": at(second), "message": message}


def pi_prompt(text):
    return pi_message(1, role="user", content=[{"type": "text", "text": text}])


def pi_call(tool, arguments, result="", error=False, call="call_" + "a" * 24, **more):
    return [pi_message(2, role="assistant",
                       content=[{"type": "toolCall", "id": call, "name": tool, "arguments": arguments}]),
            pi_message(3, role="toolResult", toolCallId=call, toolName=tool, isError=error,
                       content=[{"type": "text", "text": result}], **more)]


def rollout_header():
    return {"timestamp": at(0), "type": "session_meta", "payload": {"id": "thread-1", "cwd": CWD}}


def rollout_item(kind, **fields):
    return {"timestamp": at(1), "type": "response_item", "payload": {"type": kind, **fields}}
