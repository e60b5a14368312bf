"""Sums of a table's rows, as in `embedding_bag`, whose own gradient takes more than twice as long on a CPU."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def sum_bags(table: Tensor, rows: Tensor, counts: Tensor) -> Tensor:
    return functional.embedding_bag(rows, table, counts.cumsum(0, dtype=rows.dtype) - counts.to(rows.dtype), mode="sum")


class RowSums(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, rows: Tensor, counts: Tensor) -> Tensor:
        context.save_for_backward(rows, counts)
        context.table_rows = len(table)
        return sum_bags(table.detach(), rows, counts)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        """A row's gradient is itself such a sum, over the gradients of the bags that hold the row."""
        rows, counts = context.saved_tensors
        bags = torch.repeat_interleave(counts.int()).index_select(0, rows.argsort(stable=True))
        return sum_bags(gradient.contiguous(), bags, rows.bincount(minlength=context.table_rows)), None, None


def sum_rows(table: Tensor, rows: Tensor, is_used: Tensor) -> Tensor:
    """Sums the rows that the last axis of `rows` names, where `is_used` holds. That mask may be broadcast."""
    # ONNX export turns embedding_bag into a loop.
    if torch.onnx.is_in_onnx_export():
        return (is_used.unsqueeze(-2).float() @ functional.embedding(rows, table)).squeeze(-2)
    counts = is_used.sum(-1).expand(rows.shape[:-1]).flatten()
    sums: Tensor = RowSums.apply(table, rows.int().masked_select(is_used), counts)  # type: ignore[no-untyped-call]
    return sums.view(*rows.shape[:-1], -1)
