"""Two ranks under torchrun. frameworks.py says how to read this."""
import subprocess
import sys

import torch


def correct_torchrun() -> None:
    subprocess.run([sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2",
                    "--master-addr=127.0.0.1", "--master-port=29517", __file__], check=True)


def one_rank() -> None:
    """The ranks share a GPU, which NCCL refuses and Gloo allows."""
    torch.distributed.init_process_group("gloo")
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(512, 512, device="cuda"))
    optimizer = torch.optim.SGD(model.parameters())
    for _ in range(8):
        optimizer.zero_grad()
        model(torch.randn(512, 512, device="cuda")).square().mean().backward()
        optimizer.step()
    torch.cuda.synchronize()
    torch.distributed.destroy_process_group()


if __name__ == "__main__":
    one_rank()
