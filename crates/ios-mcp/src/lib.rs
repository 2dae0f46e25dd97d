//! An MCP server and library that give an AI agent an iPhone.
