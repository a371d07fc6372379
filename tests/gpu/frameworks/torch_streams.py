"""Correct uses of several streams, by the user and by libraries. frameworks.py says how to read this."""
import tempfile

import torch


def train_with_prefetching(model: torch.nn.Module, shape: tuple[int, ...]) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), fused=True)
    source, copying, main = torch.rand(shape, pin_memory=True), torch.cuda.Stream(), torch.cuda.current_stream()
    for _ in range(5):
        with torch.cuda.stream(copying):
            batch = source.to("cuda", non_blocking=True).sub_(0.5)
        main.wait_stream(copying)
        batch.record_stream(main)
        with torch.autocast("cuda"):
            output = model(batch)
        optimizer.zero_grad()
        (output[0] if isinstance(output, tuple) else output).float().square().mean().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()


class Branches(torch.nn.Module):
    """Two streams read one input, in the forward pass and so in the backward pass."""

    def __init__(self) -> None:
        super().__init__()
        self.left, self.right = (torch.nn.Conv2d(32, 32, 3, groups=groups) for groups in (1, 4))
        self.side = torch.cuda.Stream()

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        self.side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.side):
            right = self.right(batch).relu()
        batch.record_stream(self.side)
        left = self.left(batch).relu()
        torch.cuda.current_stream().wait_stream(self.side)
        right.record_stream(torch.cuda.current_stream())
        return torch.cat([left, right])


def correct_streams() -> None:
    with tempfile.TemporaryDirectory() as folder:
        torch.distributed.init_process_group("nccl", f"file://{folder}/store", world_size=1, rank=0)
        layer = torch.nn.TransformerEncoderLayer(256, 4, batch_first=True, device="cuda")
        train_with_prefetching(torch.nn.parallel.DistributedDataParallel(layer), (16, 128, 256))
        torch.distributed.destroy_process_group()
    train_with_prefetching(torch.nn.LSTM(128, 128, 2, bidirectional=True, device="cuda"), (8, 16, 128))
    train_with_prefetching(Branches().cuda(), (16, 32, 64, 64))
    torch.cuda.synchronize()
