#include "driver/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace sluice::driver {
namespace {

namespace fs = sys::fs;

Error refuse(const File &file, std::error_code cause) {
  return createStringError(file.path + ": error: cannot write the file: " + cause.message());
}

Error put(const File &file, raw_fd_ostream &stream) {
  stream << file.contents;
  stream.flush();
  std::error_code cause = stream.error();
  stream.clear_error();
  return cause ? refuse(file, cause) : Error::success();
}

/// Files that are written but not yet in their places. They vanish unless they are committed.
class Staging {
public:
  ~Staging() {
    for (auto &[file, temporary] : staged)
      consumeError(temporary.discard());
  }

  Error add(const File &file) {
    if (fs::is_directory(file.path))
      return refuse(file, std::make_error_code(std::errc::is_a_directory));
    if (isStream(file.path) || fs::is_symlink_file(file.path)) {
      std::error_code cause;
      raw_fd_ostream stream(file.path, cause);
      return cause ? refuse(file, cause) : put(file, stream);
    }
    Expected<fs::TempFile> temporary = fs::TempFile::create(file.path + ".%%%%%%.tmp");
    if (!temporary)
      return refuse(file, errorToErrorCode(temporary.takeError()));
    raw_fd_ostream stream(staged.emplace_back(&file, std::move(*temporary)).second.FD, false);
    return put(file, stream);
  }

  Error commit() {
    while (!staged.empty()) {
      auto [file, temporary] = staged.pop_back_val();
      if (Error error = temporary.keep(file->path))
        return refuse(*file, errorToErrorCode(std::move(error)));
    }
    return Error::success();
  }

private:
  SmallVector<std::pair<const File *, fs::TempFile>> staged;
};

} // namespace

bool isStream(StringRef path) {
  fs::file_status status;
  return path == "-" || (!fs::status(path, status) && fs::is_other(status));
}

Error writeFiles(ArrayRef<File> files) {
  Staging staging;
  for (const File &file : files)
    if (Error error = staging.add(file))
      return error;
  return staging.commit();
}

} // namespace sluice::driver
