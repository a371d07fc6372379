"""PyTorch jobs with one fault each, and their twins. frameworks.py says how to read this."""
import time

import torch

STEPS = 20
WIDTH = 2560


def prepare() -> None:
    Trainer().step(torch.ones(WIDTH, WIDTH, device="cuda"))
    torch.cuda.synchronize()


class Trainer:
    """A small network whose step keeps the GPU busy for longer than it keeps the host."""

    def __init__(self) -> None:
        layers = [torch.nn.Linear(WIDTH, WIDTH, device="cuda") for _ in range(4)]
        self.model = torch.nn.Sequential(*(each for layer in layers for each in (layer, torch.nn.ReLU())))
        self.optimizer = torch.optim.SGD(self.model.parameters(), lr=1e-3)

    def step(self, batch: torch.Tensor) -> torch.Tensor:
        self.optimizer.zero_grad()
        loss = self.model(batch).square().mean()
        loss.backward()
        self.optimizer.step()
        return loss.detach()


def work_on_host(seconds: float = 2e-3) -> None:
    """Stands for reading and decoding a batch."""
    time.sleep(seconds)


def new_batch() -> torch.Tensor:
    work_on_host()
    return torch.randn(WIDTH, WIDTH, device="cuda")


def upload_beside(source: torch.Tensor, copying: torch.cuda.Stream) -> torch.Tensor:
    with torch.cuda.stream(copying):
        batch = source.to("cuda", non_blocking=True)
    torch.cuda.current_stream().wait_stream(copying)
    batch.record_stream(torch.cuda.current_stream())
    return batch


def pair_item(faulty: bool) -> None:
    trainer, total = Trainer(), torch.zeros((), device="cuda")
    for _ in range(STEPS):
        loss = trainer.step(new_batch())
        total += loss.item() if faulty else loss  # cause: host-sync .item()
    print(total.item())


def pair_mask(faulty: bool) -> None:
    trainer, total = Trainer(), torch.zeros((), device="cuda")
    for _ in range(STEPS):
        batch = new_batch()
        trainer.step(batch)
        row = batch[0]
        total += (row[row > 0] if faulty else row * (row > 0)).sum()  # cause: host-sync torch.where
    print(total.item())


def pair_branch(faulty: bool) -> None:
    trainer, best = Trainer(), torch.full((), 1e9, device="cuda")
    for _ in range(STEPS):
        loss = trainer.step(new_batch())
        if not faulty:
            best = torch.where(loss < best, loss, best)
        elif loss < best:  # cause: host-sync torch.where
            best = loss
    print(best.item())


def pair_blocking_upload(faulty: bool) -> None:
    trainer, scales = Trainer(), torch.rand(WIDTH, pin_memory=True)
    for _ in range(STEPS):
        scale = scales.to("cuda", non_blocking=not faulty)  # cause: host-sync non_blocking
        trainer.step(new_batch() * scale)
    torch.cuda.synchronize()


def pair_pageable_upload(faulty: bool) -> None:
    trainer, copying = Trainer(), torch.cuda.Stream()
    source = torch.rand(5, WIDTH, WIDTH, pin_memory=not faulty)
    for _ in range(STEPS):
        with torch.cuda.stream(copying):
            batch = source.to("cuda", non_blocking=True)  # cause: pageable-copy pin_memory
        torch.cuda.current_stream().wait_stream(copying)
        batch.record_stream(torch.cuda.current_stream())
        trainer.step(batch.mean(0))
    torch.cuda.synchronize()


def pair_upload_in_line(faulty: bool) -> None:
    trainer, copying = Trainer(), torch.cuda.Stream()
    source = torch.rand(5, WIDTH, WIDTH, pin_memory=True)
    for _ in range(STEPS):
        if faulty:
            batch = source.to("cuda", non_blocking=True)  # cause: same-stream torch.cuda.stream
        else:
            batch = upload_beside(source, copying)
        trainer.step(batch.mean(0))
    torch.cuda.synchronize()


def pair_download_in_line(faulty: bool) -> None:
    trainer, copying = Trainer(), torch.cuda.Stream()
    target = torch.empty(5 * WIDTH, WIDTH, pin_memory=True)
    batch = new_batch()
    results = batch.repeat(5, 1)
    for _ in range(STEPS):
        trainer.step(batch)
        copying.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(None if faulty else copying):
            target.copy_(results, non_blocking=True)  # cause: same-stream torch.cuda.stream
    torch.cuda.synchronize()


def pair_empty_cache(faulty: bool) -> None:
    trainer = Trainer()
    for _ in range(STEPS):
        trainer.step(new_batch())
        if faulty:
            torch.cuda.empty_cache()  # cause: implicit-sync empty_cache
    torch.cuda.synchronize()


def pair_tiny_kernels(faulty: bool) -> None:
    state = torch.ones(1 << 18, device="cuda")

    def step() -> None:
        for _ in range(50):
            state.mul_(0.5).add_(1)  # cause: launch-bound torch.cuda.graph

    step()
    graph = torch.cuda.CUDAGraph()
    if not faulty:
        with torch.cuda.graph(graph):
            step()
    for _ in range(STEPS):
        step() if faulty else graph.replay()
    torch.cuda.synchronize()


def pair_wait_stream(faulty: bool) -> None:
    side, total = torch.cuda.Stream(), torch.zeros((), device="cuda")
    weights = torch.randn(WIDTH, WIDTH, device="cuda")
    for _ in range(STEPS):
        side.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(side):
            product = weights @ weights
        if not faulty:
            torch.cuda.current_stream().wait_stream(side)
        total += product.sum()  # cause: race wait_stream
    torch.cuda.synchronize()


def pair_record_stream(faulty: bool) -> None:
    trainer, copying = Trainer(), torch.cuda.Stream()
    source = torch.rand(WIDTH, WIDTH, pin_memory=True)
    for _ in range(STEPS):
        with torch.cuda.stream(copying):
            batch = source.to("cuda", non_blocking=True)  # cause: race record_stream
        torch.cuda.current_stream().wait_stream(copying)
        if not faulty:
            batch.record_stream(torch.cuda.current_stream())
        trainer.step(batch)
    torch.cuda.synchronize()


class SlowSamples(torch.utils.data.Dataset):
    def __len__(self) -> int:
        return 2 * STEPS

    def __getitem__(self, index: int) -> torch.Tensor:
        work_on_host(16e-3)
        return torch.full((WIDTH,), float(index))


def pair_loader(faulty: bool) -> None:
    trainer = Trainer()
    loader = torch.utils.data.DataLoader(SlowSamples(), num_workers=0 if faulty else 4, pin_memory=True)
    for sample in loader:  # cause: launch-bound num_workers
        trainer.step(sample.to("cuda", non_blocking=True).repeat(WIDTH, 1))
    torch.cuda.synchronize()
