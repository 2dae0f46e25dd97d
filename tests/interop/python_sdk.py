"""The official Python SDK turns on Bold Text and answers a question, in both protocol styles.

Usage: python_sdk.py PATH_TO_IOS_MCP
"""

import asyncio
import sys
import tempfile

from mcp import Client, StdioServerParameters, types

ROUTE = [
    {"do": "tap", "target": "Accessibility"},
    {"do": "tap", "target": "Display & Text Size"},
    {"do": "set_value", "target": "Bold Text", "value": "on"},
]


async def run(program, home, revision, mode):
    questions = []

    async def answer(_context, params):
        questions.append(params.message)
        if len(questions) == 1:
            return types.ElicitResult(action="decline")
        return types.ElicitResult(action="accept", content={"approve": True})

    server = StdioServerParameters(command=program, env={"HOME": home}, cwd=home)
    async with Client(server, mode=mode, elicitation_callback=answer) as client:

        async def call(tool, fails=False, **arguments):
            result = await client.call_tool(f"ios_{tool}", arguments)
            assert result.is_error == fails, result
            return result.content

        assert client.protocol_version == revision, client.protocol_version
        assert "ios_steps" in [tool.name for tool in (await client.list_tools()).tools]
        await call("open_session", device="virtual", app="com.apple.Preferences")
        await call("steps", steps=ROUTE)
        assert "Bold Text =on" in (await client.read_resource("ios://session/screen")).contents[0].text
        assert (await call("screenshot"))[1].mime_type == "image/jpeg"

        assert "declined" in (await call("open_url", fails=True, url="tel:5550100"))[0].text
        assert "Call 5550100" in (await call("open_url", url="tel:5550100"))[0].text
        assert len(questions) == 2, questions


for style in [("2025-11-25", "legacy"), ("2026-07-28", "auto")]:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(asyncio.wait_for(run(sys.argv[1], folder, *style), 60))
    print(f"Python SDK, {style[0]}: ok")
