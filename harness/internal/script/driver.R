# Calls the functions of a user's R script for eigenlab. See request.go for the protocol. It needs only base R.
# The script is loaded into the global environment, and the driver is in an environment below the base package, so
# neither can mask the other's functions.
local(envir = new.env(parent = baseenv()), {
  scratch_directory <- Sys.getenv("EIGENLAB_SCRATCH")
  script_path <- Sys.getenv("EIGENLAB_SCRIPT")
  mode <- Sys.getenv("EIGENLAB_MODE")
  seed_word_count <- 8L
  # The first element of .Random.seed for the kinds L'Ecuyer-CMRG, Inversion and Rejection, which take six words.
  generator_code <- 10407L
  max_traceback_depth <- 12L
  global <- globalenv()

  # Returns value as JSON. A named list is an object, another list is an array, and any other value is a scalar.
  encode_json <- function(value) {
    if (is.list(value)) {
      items <- vapply(value, encode_json, "")
      if (is.null(names(value))) return(paste0("[", paste(items, collapse = ","), "]"))
      return(paste0("{", paste0(vapply(names(value), encode_json, ""), ":", items, collapse = ","), "}"))
    }
    if (is.logical(value)) return(if (value) "true" else "false")
    if (is.numeric(value)) return(sprintf("%.0f", value))
    text <- gsub("([\"\\\\])", "\\\\\\1", enc2utf8(value), useBytes = TRUE)
    paste0("\"", gsub("[\001-\037]", " ", gsub("\n", "\\\\n", text, useBytes = TRUE), useBytes = TRUE), "\"")
  }

  signal_script_error <- function(...) stop(structure(class = c("script_error", "error", "condition"), list(message = paste0(...))))

  # Returns the message of error, with those of calls that belong to the user's code.
  format_error <- function(error, calls) {
    if (inherits(error, "script_error")) return(conditionMessage(error))
    is_entry <- vapply(calls, function(call) is.name(call[[1]]) && grepl("^(generate_data|estimate_.*|compute_metrics|perturb_observation)$", call[[1]]), NA)
    is_handler <- vapply(calls, function(call) is.function(call[[1]]) || identical(call[[1]], quote(.handleSimpleError)), NA)
    first <- match(TRUE, is_entry, nomatch = length(calls))
    last <- match(TRUE, is_handler & seq_along(calls) > first, nomatch = length(calls))
    lines <- vapply(seq(first, last), function(i) {
      reference <- attr(calls[[i]], "srcref")
      location <- if (is.null(reference)) "" else paste0(basename(attr(reference, "srcfile")$filename), ":", reference[[1]], ": ")
      if (i == first) return(paste0("  ", deparse(calls[[i]][[1]])[[1]], "()"))
      if (is.null(reference) && i == last) return("")
      paste0("  ", location, if (is.null(reference)) deparse(calls[[i]], nlines = 1L) else as.character(reference)[[1]])
    }, "")
    lines <- utils::tail(lines[nzchar(lines)], max_traceback_depth)
    paste(c(paste("Error:", conditionMessage(error)), "Traceback (most recent call last):", lines), collapse = "\n")
  }

  # Returns a call of the script's function with the given positional arguments, and with those that it takes by name.
  build_call <- function(name, arguments, cell, positional = list()) {
    parameters <- names(formals(get(name, global)))
    parameters <- parameters[seq_along(parameters) > length(positional)]
    named <- cell[setdiff(intersect(names(cell), parameters), names(arguments))]
    as.call(c(as.name(name), positional, named, arguments))
  }

  # Runs step() until it returns normally. An error is recorded for the call cursor$index, and on_error() then continues
  # with the next call. One handler for many calls is much faster than one for each.
  run_steps <- function(state, cursor, step, on_error) {
    repeat {
      message <- NULL
      is_finished <- tryCatch(withCallingHandlers({
        step()
        TRUE
      }, warning = function(warning) {
        state$warnings[[length(state$warnings) + 1L]] <- list(index = cursor$index, message = conditionMessage(warning))
        invokeRestart("muffleWarning")
      }, error = function(error) {
        message <<- format_error(error, sys.calls())
        if (mode == "debug") {
          cat(message, "\n")
          utils::recover()
        }
      }), error = function(error) {
        if (is.null(message)) message <<- conditionMessage(error) # a stack overflow prevents the calling handler
        FALSE
      })
      if (is_finished) return()
      for (index in on_error()) {
        state$errors[[length(state$errors) + 1L]] <- list(index = index, message = message, retry = grepl("cannot allocate", message))
      }
    }
  }

  # Returns the values of the metrics called names in scores, with NaN for those that it omits.
  convert_metrics <- function(scores, names) {
    if (length(scores) > 0L && is.null(names(scores))) signal_script_error("compute_metrics must return a named vector or list")
    vapply(names, function(name) {
      value <- if (name %in% names(scores)) scores[[name]]
      if (is.null(value)) return(NaN)
      if (!is.numeric(value) && !is.logical(value) || length(value) != 1L) signal_script_error("the metric ", name, " must be one number")
      if (!is.finite(value)) signal_script_error("the metric ", name, " is ", value)
      as.double(value)
    }, 0)
  }

  # c(loss = x) is called loss.a if x has the name a. This restores the name if it is unambiguous.
  restore_names <- function(scores, names) {
    if (is.list(scores) || is.null(names(scores))) return(scores)
    stems <- sub("\\..*", "", names(scores))
    is_restored <- !(names(scores) %in% names) & stems %in% names & !(stems %in% stems[duplicated(stems)])
    names(scores)[is_restored] <- stems[is_restored]
    scores
  }

  # Appends the arrays of one call to the response, in row-major order.
  add_message <- function(state, arrays) {
    arrays <- Filter(Negate(is.null), arrays)
    layout <- lapply(names(arrays), function(name) {
      if (is.data.frame(arrays[[name]]) || isS4(arrays[[name]])) arrays[[name]] <<- as.matrix(arrays[[name]])
      value <- arrays[[name]]
      if (!is.numeric(value) && !is.logical(value)) signal_script_error(name, " must consist of real numbers")
      list(name = name, shape = as.list(if (is.array(value)) dim(value) else if (length(value) != 1L) length(value)))
    })
    if (length(state$layouts) == 0L || !identical(layout, state$layouts[[length(state$layouts)]])) {
      state$layouts[[length(state$layouts) + 1L]] <- layout
    }
    number <- length(state$layout_indices) + 1L
    state$layout_indices[[number]] <- length(state$layouts) - 1L
    state$arrays[[number]] <- lapply(arrays, function(value) as.double(if (is.array(value)) aperm(value) else value))
  }

  # Returns the numeric parts of value as a flat named list.
  flatten_arrays <- function(name, value) {
    if (is.numeric(value) || is.logical(value)) return(structure(list(value), names = name))
    if (!is.list(value)) return(list())
    keys <- if (is.null(names(value))) seq_along(value) else names(value)
    unlist(unname(Map(flatten_arrays, paste0(name, "_", keys), value)), recursive = FALSE)
  }

  # Returns a list of count values of .Random.seed.
  read_seeds <- function(connection, count) {
    words <- matrix(readBin(connection, "integer", count * seed_word_count), seed_word_count)
    states <- rbind(generator_code, words[1:6, , drop = FALSE], deparse.level = 0L)
    unname(split.default(states, structure(col(states), dim = NULL, levels = character(count), class = "factor")))
  }

  # Returns a matrix with a column of metrics for each of results, which is NULL for a failed call and otherwise a list of
  # the value of compute_metrics.
  collect_metrics <- function(results, names, request, state) {
    values <- matrix(0, length(names), length(results))
    succeeded <- which(lengths(results) > 0L)
    all_scores <- unlist(results, recursive = FALSE)
    flat <- unlist(all_scores, recursive = FALSE)
    is_regular <- (is.numeric(flat) || is.logical(flat)) && all(lengths(all_scores) == length(names)) && all(is.finite(flat))
    if (is_regular && identical(names(flat), rep(names, length(succeeded)))) {
      values[, succeeded] <- flat
      return(values)
    }
    cursor <- list2env(list(position = 1L))
    run_steps(state, cursor, function() {
      while (cursor$position <= length(succeeded)) {
        cursor$index <- succeeded[[cursor$position]] - 1L
        scores <- restore_names(all_scores[[cursor$position]], names)
        others <- setdiff(names(scores), names)
        if (request$rejects_other_metrics && length(others) > 0L) signal_script_error(request$other_metric_message, others[[1]])
        values[, cursor$index + 1L] <<- convert_metrics(scores, names)
        cursor$position <- cursor$position + 1L
      }
    }, function() {
      cursor$position <- cursor$position + 1L
      cursor$index
    })
    values
  }

  # Runs every method on each replicate. Each call adds its seconds and its metrics to the response.
  simulate_replicates <- function(request, connection, state) {
    method_count <- length(request$calls)
    call_count <- request$count * method_count
    seeds <- matrix(read_seeds(connection, request$count * (2L + method_count)), 2L + method_count)
    names <- as.character(request$metrics)
    is_variadic <- "..." %in% names(formals(get("generate_data", global)))
    generate <- build_call("generate_data", if (is_variadic) request$cell, request$cell)
    methods <- lapply(request$calls, function(call) build_call(call[["function"]], call$arguments, request$cell, alist(observation)))
    scorers <- lapply(request$calls, function(call) build_call("compute_metrics", NULL, c(call$arguments, request$cell), alist(estimate, truth)))
    # The loop runs in frame, with the calls of all methods written into it, because each further operation costs a tenth of a simple
    # method. Its parent is the base package, and so the script's functions are copied into it.
    function_names <- vapply(c(generate, methods, scorers), function(call) as.character(call[[1]]), "")
    frame <- list2env(parent = baseenv(), hash = TRUE, c(mget(unique(function_names), global), list(
      global = global, data_seeds = seeds[1L, ], score_seeds = seeds[2L, ], method_seeds = seeds[-(1:2), ], count = request$count,
      replicate = 0L, number = 0L, draw = TRUE, results = vector("list", call_count), seconds = numeric(call_count),
      reject_draw = function() signal_script_error("generate_data must return list(observation = , truth = )")
    )))
    method_steps <- Map(function(method, scorer) substitute({
      `[[<-`(global, ".Random.seed", method_seeds[[number <- number + 1L]])
      start <- .Internal(Sys.time())
      estimate <- method
      seconds[number] <- .Internal(Sys.time()) - start
      `[[<-`(global, ".Random.seed", score_seeds[[replicate]])
      results[[number]] <- list(scorer)
    }, list(method = method, scorer = scorer)), methods, scorers)
    loop <- substitute(while (replicate < count) {
      `[[<-`(global, ".Random.seed", data_seeds[[replicate <- replicate + 1L]])
      draw <- NULL
      result <- generate
      if (!is.list(result) || is.null(observation <- result$observation) || is.null(truth <- result$truth) && !any(names(result) == "truth")) reject_draw()
      draw <- result
      steps
    }, list(generate = generate, steps = as.call(c(quote(`{`), method_steps))))
    makeActiveBinding("index", function() frame$number - !is.null(frame$draw), frame)
    run_steps(state, frame, function() {
      remaining_count <- frame$replicate * method_count - frame$number # of the replicate in which a method has failed
      for (step in c(utils::tail(method_steps, remaining_count), loop)) eval(step, frame)
    }, function() {
      if (!is.null(frame$draw)) return(frame$index)
      frame$number <- frame$number + method_count
      frame$number - rev(seq_len(method_count))
    })
    if (request$action == "probe") {
      scores <- frame$results[[1]][[1]]
      written_names <- gsub("^[\"'`]|[\"'`]$", "", utils::getParseData(parse(script_path, keep.source = TRUE, encoding = "UTF-8"))$text)
      state$metrics <- as.list(names(restore_names(scores, written_names)))
    }
    numbers <- rbind(frame$seconds, collect_metrics(frame$results, names, request, state))
    state$numbers <- numbers
    if (request$action == "dump") {
      global$.Random.seed <- seeds[[1L]]
      draw <- if (method_count == 0L) tryCatch(eval(generate, global), error = function(error) NULL) else frame$draw
      parts <- list(observation = draw[["observation"]], truth = draw[["truth"]], estimate = frame$estimate)
      add_message(state, unlist(unname(Map(flatten_arrays, names(parts), parts)), recursive = FALSE))
    }
  }

  read_message <- function(layout, connection) {
    message <- list()
    for (field in layout) {
      shape <- as.numeric(field$shape)
      values <- as.double(readBin(connection, if (field$type == "byte") "raw" else "double", prod(shape)))
      message[[field$name]] <- if (length(shape) > 1L) aperm(array(values, rev(shape))) else values
    }
    message
  }

  # Returns arrays, with those whose names start with prefix also under their names without it.
  add_aliases <- function(arrays, prefix) {
    aliases <- arrays[startsWith(names(arrays), prefix)]
    arrays[substring(names(aliases), nchar(prefix) + 1L)] <- aliases
    arrays
  }

  # Calls a method, a perturbation or a metric of a built-in experiment on each message.
  apply_function <- function(request, connection, state) {
    name <- request$calls[[1]][["function"]]
    parameters <- names(formals(get(name, global)))
    seeds <- read_seeds(connection, request$count)
    state$numbers <- numeric(request$count)
    state$index <- 0L
    step <- function() {
      while (state$index < request$count) {
        message <- read_message(request$layouts[[request$layout_indices[[state$index + 1L]] + 1L]], connection)
        arguments <- request$calls[[1]]$arguments
        positional <- list()
        frame <- list(estimate = NULL, truth = NULL, observation = message)
        if (request$action == "score") {
          frame <- list(estimate = add_aliases(message, "estimate_"), truth = add_aliases(message, "true_"))
          positional <- alist(estimate, truth)
        } else {
          fields <- if ("..." %in% parameters) names(message) else intersect(names(message), parameters)
          arguments <- c(arguments[setdiff(names(arguments), fields)], sapply(fields, as.name, simplify = FALSE))
          frame[fields] <- message[fields]
          is_filled <- parameters[1] %in% c(names(arguments), names(request$cell), "...")
          if (request$action == "perturb" && !is_filled) positional <- alist(observation)
        }
        call <- build_call(name, arguments, request$cell, positional)
        global$.Random.seed <- seeds[[state$index + 1L]]
        start <- .Internal(Sys.time())
        result <- eval(call, frame, global)
        state$numbers[[state$index + 1L]] <- .Internal(Sys.time()) - start
        if (request$action == "score") {
          names <- as.character(request$metrics)
          result <- restore_names(result, names)
          if (!all(names %in% names(result))) signal_script_error("compute_metrics must return ", toString(names), ", but returned ", toString(names(result)))
          result <- Filter(Negate(is.nan), as.list(convert_metrics(result, names)))
        } else if (request$action == "perturb" && !is.list(result)) {
          result <- structure(list(result), names = names(which.max(lengths(message))))
        } else if (!is.list(result) || length(result) > 0L && is.null(names(result))) {
          signal_script_error(name, " must return a named list")
        }
        add_message(state, result)
        state$index <- state$index + 1L
      }
    }
    run_steps(state, state, step, function() {
      add_message(state, list())
      state$index <- state$index + 1L
      state$index - 1L
    })
  }

  # Returns the packages that expression names in library() or before ::.
  list_packages <- function(expression) {
    if (!is.call(expression)) return(NULL)
    if (is.name(expression[[1]]) && as.character(expression[[1]]) %in% c("::", ":::", "library") && length(expression) == 2L + (expression[[1]] != "library")) {
      return(as.character(expression[[2]])[[1]])
    }
    unlist(lapply(Filter(is.call, as.list(expression)), list_packages))
  }

  # Returns the name, line and parameters of each function, with a package that it uses but that is missing.
  describe_script <- function() {
    functions <- Filter(function(value) is.function(value) && !is.primitive(value), mget(ls(global), global))
    lines <- vapply(functions, function(f) c(attr(f, "srcref"), 0L)[[1]], 0L)
    lapply(names(sort(lines)), function(name) {
      defaults <- formals(functions[[name]])
      words <- all.names(body(functions[[name]]))
      # R evaluates an argument only when it is used, so one without a default may be tested with missing().
      parameters <- lapply(setdiff(names(defaults), "..."), function(parameter) {
        list(name = parameter, required = identical(defaults[[parameter]], quote(expr = )) && !("missing" %in% words))
      })
      description <- list(name = name, line = lines[[name]], parameters = parameters, variadic = "..." %in% names(defaults))
      packages <- if (!("requireNamespace" %in% words)) list_packages(body(functions[[name]]))
      for (package in Filter(function(package) !nzchar(system.file(package = package)), unique(packages))) {
        description$load_error <- list(line = lines[[name]], message = paste0("there is no package called '", package, "'"))
      }
      description
    })
  }

  # Evaluates the script, and returns the line and the message of an error, or NULL.
  load_script <- function() {
    line <- NULL
    tryCatch({
      expressions <- parse(script_path, keep.source = TRUE, encoding = "UTF-8")
      for (i in seq_along(expressions)) {
        line <- attr(expressions, "srcref")[[i]][[1]]
        eval(expressions[[i]], global)
      }
      NULL
    }, error = function(error) {
      message <- conditionMessage(error)
      location <- regmatches(message, regexec(":([0-9]+):[0-9]+: ([^\n]*)", message))[[1]]
      if (is.null(line) && length(location) > 0L) return(list(line = as.integer(location[[2]]), message = paste("syntax error:", location[[3]])))
      list(line = c(line, 0L)[[1]], message = message)
    })
  }

  list_software <- function() {
    packages <- setdiff(loadedNamespaces(), c("base", "compiler", "datasets", "graphics", "grDevices", "methods", "stats", "tools", "utils"))
    c(list(R = as.character(getRversion())), sapply(packages, function(package) as.character(getNamespaceVersion(package)), simplify = FALSE))
  }

  # Reads the request's files, and writes those of the response.
  answer_request <- function(load_error) {
    request <- eval(parse(file.path(scratch_directory, "request.txt"), keep.source = FALSE, encoding = "UTF-8"), baseenv())
    connection <- file(file.path(scratch_directory, "request.bin"), "rb")
    on.exit(close(connection))
    state <- list2env(list(errors = list(), warnings = list(), layouts = list(), layout_indices = list(), arrays = list()))
    if (!is.null(load_error)) {
      state$load_error <- load_error
    } else if (request$action == "describe") {
      state$functions <- describe_script()
    } else if (request$action %in% c("simulate", "probe", "dump")) {
      simulate_replicates(request, connection, state)
    } else {
      apply_function(request, connection, state)
    }
    state$software <- list_software()
    writeBin(as.double(c(state$numbers, unlist(state$arrays, use.names = FALSE))), file.path(scratch_directory, "response.bin"))
    header <- as.list(state)[setdiff(names(state), c("numbers", "arrays", "index"))]
    writeLines(encode_json(header), file.path(scratch_directory, "response.json"), useBytes = TRUE)
  }

  if (mode == "debug") .First.sys() # the driver is then a profile, which runs before the default packages are attached
  # Attaching the package methods takes a third of the start-up, so it is loaded on first use.
  if (!("package:methods" %in% search())) {
    for (name in readRDS(system.file("Meta", "nsInfo.rds", package = "methods"))$exports) {
      eval(bquote(delayedAssign(.(name), getExportedValue("methods", .(name)), assign.env = as.environment("Autoloads"))))
    }
  }
  # Compiling takes longer than a short run, and gains little without loops. It therefore starts at once only for a script that
  # may have some.
  compilation_delay <- if (any(grepl("\\b(for|while|repeat|source)\\s*[({]", readLines(script_path, warn = FALSE), useBytes = TRUE))) 0 else 5
  start_compiling <- function() if (proc.time()[["elapsed"]] >= compilation_delay) invisible(compiler::enableJIT(3L))
  start_compiling()
  load_error <- load_script()
  if (mode == "serve") {
    requests <- file("stdin", "rb")
    while (length(readBin(requests, "raw", 1L)) > 0L) {
      start_compiling()
      answer_request(load_error)
      while (sink.number() > 0L) sink()
      cat("EIGENLAB_DONE\n")
      flush(stdout())
    }
  } else {
    answer_request(load_error)
    quit(save = "no")
  }
})
