"""Chunks as LangChain documents and LlamaIndex nodes. Needs langchain-core and llama-index-core."""

from pathlib import Path

from langchain_core.documents import Document
from llama_index.core.schema import TextNode

import unpress

path = Path(__file__).with_name("sample.pdf")
chunks = unpress.convert(path).chunks(max_tokens=256)


def metadata(chunk: unpress.Chunk) -> dict[str, str | int]:
    """Flat values, because many vector stores take no lists."""
    return {"source": path.name, "section": " > ".join(chunk.heading_path), "page": chunk.pages[0]}


# A chunk's id is unique within its document, so the file's name makes it unique in an index.
documents = [Document(chunk.text, id=f"{path.name}:{chunk.id}", metadata=metadata(chunk)) for chunk in chunks]
nodes = [
    TextNode(text=chunk.text, id_=f"{path.name}:{chunk.id}", metadata=metadata(chunk)) for chunk in chunks
]

for document, node in zip(documents, nodes):
    print(document.id, node.metadata["section"])
