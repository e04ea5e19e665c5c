//===- Process.cpp - Runs a program in this one's place -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Process.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;

llvm::Expected<std::string> ptx::createSharedFile(llvm::StringRef suffix) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<128> path;
  std::error_code error = fs::createTemporaryFile("ptx-exec", suffix, path);
  if (!error)
    error = fs::make_absolute(path);
  if (error)
    return llvm::createStringError("cannot create a temporary file: " +
                                   error.message());
  return std::string(path);
}

/// All signals but those of job control, which stop and continue both
/// processes.
static sigset_t getForwardedSignals() {
  sigset_t signals;
  sigfillset(&signals);
  for (int number : {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT})
    sigdelset(&signals, number);
  return signals;
}

[[noreturn]] static void execute(llvm::ArrayRef<std::string> command) {
  std::vector<char *> arguments;
  for (const std::string &word : command)
    arguments.push_back(const_cast<char *>(word.c_str()));
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  int cause = errno;
  llvm::WithColor::error(llvm::errs(), "ptx-exec")
      << "cannot run '" << command[0] << "': " << std::strerror(cause) << "\n";
  _exit(cause == ENOENT ? 127 : 126);
}

llvm::Expected<int> ptx::runAndWait(llvm::ArrayRef<std::string> command) {
  sigset_t forwarded = getForwardedSignals(), original;
  sigprocmask(SIG_BLOCK, &forwarded, &original);
  // If this were ignored, the child's status would be thrown away.
  auto childAction = std::signal(SIGCHLD, SIG_DFL);
  pid_t child = fork();
  if (child < 0)
    return llvm::createStringError("cannot start a process: " +
                                   llvm::errnoAsErrorCode().message());
  if (child == 0) {
    // SIGKILL cannot be forwarded, so the kernel has to do that.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGCHLD, childAction);
    sigprocmask(SIG_SETMASK, &original, nullptr);
    execute(command);
  }

  while (true) {
    siginfo_t info;
    int number = sigwaitinfo(&forwarded, &info);
    if (number == SIGCHLD) {
      int status = 0;
      if (waitpid(child, &status, WNOHANG) == child)
        return status;
    } else if (number > 0 && info.si_code != SI_KERNEL &&
               info.si_pid != child) {
      // A terminal's signals have reached the child already.
      kill(child, number);
    }
  }
}

void ptx::exitLike(int status) {
  if (WIFEXITED(status))
    std::exit(WEXITSTATUS(status));
  // A core file of this process would replace the program's.
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  int number = WTERMSIG(status);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, number);
  std::signal(number, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
  raise(number);
  std::exit(128 + number);
}
