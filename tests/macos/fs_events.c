// A stand-in for FSEvents on top of inotify, with the traits that its documentation and bug reports give it: a stream
// covers a whole tree, a write shows only when the file is closed, callbacks come from another thread, and stopping a
// stream waits for the callback under way. A call that FSEvents forbids, or a stream on "/", aborts.
// In the folder above the home, "fsevents-deaf" silences it, and "fsevents-streams" lists each stream's folder.
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { MUST_SCAN = 0x1, CREATED = 0x100, REMOVED = 0x200, METADATA = 0x400, RENAMED = 0x800, MODIFIED = 0x1000 };
enum { FILE_EVENTS = 0x10, MOST_STREAMS = 256, MOST_WATCHES = 1 << 20 };

typedef struct { long count; char *items[]; } Array;
typedef void Callback(void *stream, void *context, size_t count, char **paths, uint32_t *flags, uint64_t *ids);
typedef struct { Callback *callback; Array *paths, *excluded; void *queue; int started; } Stream;

static pthread_mutex_t tables = PTHREAD_MUTEX_INITIALIZER, calling = PTHREAD_MUTEX_INITIALIZER;
static Stream *streams[MOST_STREAMS];
static char *folders[MOST_WATCHES];
static int inotify = -1;

static char *beside_home(const char *name) {
  static __thread char path[4096];
  snprintf(path, sizeof path, "%s/../%s", getenv("HOME"), name);
  return path;
}

static int holds(Array *array, const char *path) {
  for (long i = 0; array && i < array->count; i++) {
    size_t length = strlen(array->items[i]);
    if (!strncmp(array->items[i], path, length) && (path[length] == '/' || !path[length])) return 1;
  }
  return 0;
}

static void tell(char *path, uint32_t flags) {
  if (!access(beside_home("fsevents-deaf"), F_OK)) return;
  pthread_mutex_lock(&calling);
  for (int i = 0; i < MOST_STREAMS; i++) {
    Stream *stream = __atomic_load_n(&streams[i], __ATOMIC_ACQUIRE);
    if (!stream || (flags != MUST_SCAN && (!holds(stream->paths, path) || holds(stream->excluded, path)))) continue;
    // Two events at a time, so that the arrays' strides matter.
    stream->callback(stream, NULL, 2, (char *[]){"/elsewhere", path}, (uint32_t[]){MODIFIED, flags}, (uint64_t[]){1, 2});
  }
  pthread_mutex_unlock(&calling);
}

// With `announce`, what is in a new folder already is reported, as inotify came too late for it.
static void watch_tree(const char *folder, int announce) {
  int id = inotify_add_watch(inotify, folder, IN_CREATE | IN_DELETE | IN_MOVE | IN_CLOSE_WRITE | IN_ATTRIB);
  if (id < 0) return;
  assert(id < MOST_WATCHES);
  pthread_mutex_lock(&tables);
  free(folders[id]);
  folders[id] = strdup(folder);
  pthread_mutex_unlock(&tables);
  DIR *listing = opendir(folder);
  for (struct dirent *entry; listing && (entry = readdir(listing));) {
    if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
    if (announce) tell(path, CREATED);
    if (entry->d_type == DT_DIR) watch_tree(path, announce);
  }
  if (listing) closedir(listing);
}

static void handle(struct inotify_event *event) {
  uint32_t mask = event->mask;
  if (mask & IN_Q_OVERFLOW) return tell("/", MUST_SCAN);
  if (!event->len) return;
  char path[4096];
  pthread_mutex_lock(&tables);
  snprintf(path, sizeof path, "%s/%s", folders[event->wd] ?: "", event->name);
  pthread_mutex_unlock(&tables);
  if (mask & IN_ISDIR && mask & (IN_CREATE | IN_MOVED_TO)) watch_tree(path, mask & IN_CREATE);
  tell(path, mask & IN_CREATE ? CREATED : mask & IN_DELETE ? REMOVED : mask & IN_MOVE ? RENAMED
             : mask & IN_ATTRIB ? METADATA : MODIFIED);
}

static void *listen_for_good(void *unused) {
  static char buffer[64 << 10] __attribute__((aligned(8)));
  for (ssize_t size; (size = read(inotify, buffer, sizeof buffer)) > 0 || errno == EINTR;) {
    for (ssize_t at = 0; at < size;) {
      struct inotify_event *event = (void *)(buffer + at);
      handle(event);
      at += sizeof *event + event->len;
    }
  }
  return unused;
}

void *CFStringCreateWithFileSystemRepresentation(void *allocator, const char *text) { return strdup(text); }
void CFRelease(void *object) { free(object); }
void *dispatch_queue_create(const char *label, void *attributes) { return strdup(label); }

// No process's arguments can be had from it.
int sysctl(int *name, unsigned length, void *old, size_t *old_size, void *new, size_t new_size) { return -1; }

Array *CFArrayCreate(void *allocator, char **values, long count, void *callbacks) {
  Array *array = malloc(sizeof *array + count * sizeof *values);
  array->count = count;
  memcpy(array->items, values, count * sizeof *values);
  return array;
}

Stream *FSEventStreamCreate(void *allocator, Callback *callback, void *context, Array *paths, uint64_t since,
                            double latency, uint32_t flags) {
  assert(since == UINT64_MAX && latency > 0 && latency < 1 && flags & FILE_EVENTS && paths->count == 1);
  assert(strcmp(paths->items[0], "/"));
  Stream *stream = calloc(1, sizeof *stream);
  *stream = (Stream){.callback = callback, .paths = paths};
  return stream;
}

uint8_t FSEventStreamSetExclusionPaths(Stream *stream, Array *paths) {
  assert(paths->count <= 8 && !stream->started);
  stream->excluded = paths;
  return 1;
}

void FSEventStreamSetDispatchQueue(Stream *stream, void *queue) { stream->queue = queue; }

uint8_t FSEventStreamStart(Stream *stream) {
  assert(stream->queue);
  pthread_mutex_lock(&tables);
  if (inotify < 0) {
    pthread_t thread;
    inotify = inotify_init1(IN_CLOEXEC);
    assert(inotify >= 0 && !pthread_create(&thread, NULL, listen_for_good, NULL));
  }
  int slot = 0;
  while (streams[slot]) assert(++slot < MOST_STREAMS);
  stream->started = 1;
  __atomic_store_n(&streams[slot], stream, __ATOMIC_RELEASE);
  pthread_mutex_unlock(&tables);
  watch_tree(stream->paths->items[0], 0);
  FILE *log = fopen(beside_home("fsevents-streams"), "ae");
  if (log) {
    fprintf(log, "%s\n", stream->paths->items[0]);
    fclose(log);
  }
  return 1;
}

void FSEventStreamStop(Stream *stream) {
  assert(stream->started);
  pthread_mutex_lock(&calling);
  for (int i = 0; i < MOST_STREAMS; i++) {
    if (streams[i] == stream) __atomic_store_n(&streams[i], NULL, __ATOMIC_RELEASE);
  }
  pthread_mutex_unlock(&calling);
  stream->started = 0;
}

void FSEventStreamInvalidate(Stream *stream) {
  assert(stream->queue && !stream->started);
  stream->queue = NULL;
}

void FSEventStreamRelease(Stream *stream) {
  assert(!stream->queue);
  free(stream);
}
